import {
  intersectSelections,
  type Period,
  type PeriodUnit,
  type Timeline,
  type Topic,
} from "starfold";
import { Chart } from "../../components/charts/chart.tsx";
import { BandAxis, createAxis, Line, ValueAxis } from "../../components/charts/marks.tsx";
import {
  findCoarserUnit,
  formatPeriod,
  formatPeriodTick,
  sumSeries,
  trimSparsePeriods,
} from "../../components/charts/periods.ts";
import { DrillDownLink, useDrillDown, useProductLabel } from "../../components/drill-down.tsx";
import { Metrics } from "../../components/metrics.tsx";
import { QueryResult } from "../../components/query-result.tsx";
import {
  formatCount,
  formatDecimal,
  formatInteger,
  formatNumber,
  formatPercent,
  formatSigned,
} from "../../format/values.ts";
import { useSelectionQuery } from "../../state/query.ts";
import type { DrillDown } from "../../state/route.ts";
import { describeSelection } from "../../state/selection.ts";
import { useSession } from "../../state/session.ts";

/** A share of fewer reviews is mostly noise. */
const MIN_PERIOD_REVIEWS = 20;
const MIN_PERIODS = 3;

/** The share, ratings, products and time series of the reviews that a drill-down lists. */
export function SelectionProfile({ drillDown }: { drillDown: DrillDown }) {
  const { dataset } = useSession();
  const { selection, within = {} } = drillDown;
  const query = useSelectionQuery(["profile", within, selection], (bag, reading) => ({
    async compute(options) {
      const population = bag.where(within, reading);
      let unit: PeriodUnit | undefined;
      for (;;) {
        const profile = await population.profile(selection, { ...reading, unit }).compute(options);
        unit = findCoarserUnit(profile.timeline, MIN_PERIOD_REVIEWS);
        if (!unit) return profile;
      }
    },
  }));
  const scope = describeSelection(within, dataset);
  return (
    <QueryResult query={query} lines={4}>
      {({ reviews, topic, timeline }) => {
        const { meanWith, meanWithout, gap, interval, impact } = topic;
        return (
          <div class={`stack ${(gap ?? 0) < 0 ? "negative" : "positive"}`}>
            <Metrics
              items={[
                ["Share", formatPercent(topic.share)],
                meanWith != null && ["Rating with it", formatDecimal(meanWith)],
                gap != null && ["Without it", formatDecimal(meanWithout)],
                gap != null && ["Effect on mean", formatSigned(impact)],
              ]}
            />
            <p class="text-muted">
              Out of {formatCount(reviews, "review")}
              {scope && ` (${scope})`}.{" "}
              {interval &&
                `The gap is ${formatSigned(gap)}, and with 95% confidence between ${formatSigned(interval[0])} and ${formatSigned(interval[1])}. `}
              {!selection.products && <TopProducts topic={topic} drillDown={drillDown} />}
            </p>
            {!selection.from && (
              <ShareChart topic={topic} drillDown={drillDown} timeline={timeline} />
            )}
          </div>
        );
      }}
    </QueryResult>
  );
}

interface Props {
  topic: Topic;
  drillDown: DrillDown;
}

/** The same drill-down within a part of its population. */
function narrowDrillDown(
  drillDown: DrillDown,
  label: string,
  part: DrillDown["selection"],
): DrillDown {
  const { title, selection, within = {}, sentiment } = drillDown;
  return {
    title: `${title}, ${label}`,
    selection,
    sentiment,
    within: intersectSelections(within, part),
  };
}

function TopProducts({ topic: { products }, drillDown }: Props) {
  const getProductLabel = useProductLabel();
  return products.map(({ product, name, share }, index) => {
    const label = getProductLabel(product ?? "", name);
    return (
      <>
        {index === 0 ? "It comes up most for " : ", "}
        <DrillDownLink {...narrowDrillDown(drillDown, label, { products: [product ?? ""] })}>
          {label}
        </DrillDownLink>{" "}
        ({formatPercent(share)}
        {index === 0 && " of its reviews"}){index === products.length - 1 && "."}
      </>
    );
  });
}

function ShareChart({ topic, drillDown, timeline }: Props & { timeline: Timeline }) {
  const openDrillDown = useDrillDown();
  const { unit } = timeline;
  const periods = trimSparsePeriods(timeline.periods, MIN_PERIOD_REVIEWS);
  const countMatches = (period: Period) => sumSeries(topic.series, timeline.periods, [period]);
  const values = periods.map((period) =>
    period.reviews >= MIN_PERIOD_REVIEWS ? countMatches(period) / period.reviews : undefined,
  );
  const shares = values.filter((share) => share !== undefined);
  if (shares.length < MIN_PERIODS) return null;
  const axis = createAxis(0, Math.max(...shares), 2);
  return (
    <Chart
      label={`Share of reviews per ${unit}`}
      caption={`Share of reviews per ${unit}, where there are at least ${MIN_PERIOD_REVIEWS}`}
      data={periods}
      height={84}
      margin={[8, 8, 24, 38]}
      describe={(period) =>
        `${formatPeriod(unit, period)}: ${formatInteger(countMatches(period))} of ${formatCount(period.reviews, "review")}`
      }
      onSelect={(period) =>
        openDrillDown(
          narrowDrillDown(drillDown, formatPeriod(unit, period), {
            from: period.start,
            to: period.end,
          }),
        )
      }
    >
      <ValueAxis axis={axis} format={(share) => `${formatNumber(100 * share)}%`} />
      <Line values={values} axis={axis} color="var(--sentiment)" />
      <BandAxis labels={periods.map((period) => formatPeriodTick(unit, period))} maxLabels={4} />
    </Chart>
  );
}
