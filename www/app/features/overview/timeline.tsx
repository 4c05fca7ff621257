import type { FunctionComponent } from "preact";
import type { Report, Timeline } from "starfold";
import { Chart } from "../../components/charts/chart.tsx";
import { BandAxis, Columns, createAxis, Line, ValueAxis } from "../../components/charts/marks.tsx";
import {
  formatPeriod,
  formatPeriodTick,
  trimSparsePeriods,
} from "../../components/charts/periods.ts";
import { usePeriodDrillDown } from "../../components/drill-down.tsx";
import { Panel } from "../../components/panel.tsx";
import { EmptyState, QueryResult } from "../../components/query-result.tsx";
import {
  formatCompact,
  formatCount,
  formatDecimal,
  formatInteger,
  formatNumber,
} from "../../format/values.ts";
import type { QueryState } from "../../state/query.ts";
import { useSession } from "../../state/session.ts";
import { useIsStaticExport } from "../../state/static-export.ts";
import { DateOrderSelect } from "../source/scale.tsx";

/** The mean of fewer reviews is mostly noise. */
const MIN_PERIOD_REVIEWS = 10;
const CHART_SIZE = { height: 202, margin: [10, 8, 24, 34] } as const;
const MAX_LABELS = 3;

const VOLUME_HELP = `The number of reviews in each period, with the negative ones in orange. A paler
  bar is a period that the file covers only in part.`;
const RATING_HELP = `The mean rating of each period that has at least ${MIN_PERIOD_REVIEWS} reviews.
  The axis does not start at zero.`;

/** Two panels: the number of reviews in each period, and their mean rating. */
export function TimelinePanels({ query }: { query: QueryState<Report> }) {
  const { fields, problems } = useSession().dataset.source;
  const isAmbiguous = problems.some(({ code }) => code === "ambiguous-date");
  const isStaticExport = useIsStaticExport();
  const renderChart = (TimelineChart: FunctionComponent<{ timeline: Timeline }>) => (
    <QueryResult query={query} lines={7}>
      {({ timeline }) =>
        timeline?.periods.length ? (
          <TimelineChart timeline={timeline} />
        ) : (
          <EmptyState title="No usable dates">
            {isAmbiguous
              ? "Nothing in the file tells day from month."
              : "The Source view sets which field holds the date."}
          </EmptyState>
        )
      }
    </QueryResult>
  );
  return (
    <>
      <Panel
        title="Reviews over time"
        variant={fields.rating ? "third" : "half"}
        help={VOLUME_HELP}
      >
        {isAmbiguous && !isStaticExport && (
          <div class="panel-toolbar">
            <DateOrderSelect />
          </div>
        )}
        {renderChart(VolumeChart)}
      </Panel>
      {fields.rating && (
        <Panel title="Rating over time" variant="third" help={RATING_HELP}>
          {renderChart(MeanRatingChart)}
        </Panel>
      )}
    </>
  );
}

function VolumeChart({
  timeline: { periods, unit, undated, implausible },
}: {
  timeline: Timeline;
}) {
  const hasRatings = !!useSession().dataset.source.fields.rating;
  const axis = createAxis(0, Math.max(...periods.map(({ reviews }) => reviews)), 4);
  const listColumns = (key: "reviews" | "negative") =>
    periods.map((period) => ({ value: period[key], isFaded: period.partial }));
  const undatedCount = undated + implausible;
  const undatedNote = undatedCount ? `; ${formatInteger(undatedCount)} without a usable date` : "";
  return (
    <Chart
      {...CHART_SIZE}
      label={`Reviews per ${unit}`}
      data={periods}
      caption={`Per ${unit}${hasRatings ? ", negative in orange" : ""}${undatedNote}`}
      describe={(period) =>
        `${formatPeriod(unit, period)}: ${formatCount(period.reviews, "review")}` +
        (hasRatings ? `, ${formatInteger(period.negative)} negative` : "")
      }
      onSelect={usePeriodDrillDown(unit)}
    >
      <ValueAxis
        axis={axis}
        format={(tick) => (Number.isInteger(tick) ? formatCompact(tick) : "")}
      />
      <Columns columns={listColumns("reviews")} axis={axis} fill="var(--neutral)" />
      <Columns columns={listColumns("negative")} axis={axis} fill="var(--negative)" />
      <BandAxis
        labels={periods.map((period) => formatPeriodTick(unit, period))}
        maxLabels={MAX_LABELS}
      />
    </Chart>
  );
}

function MeanRatingChart({ timeline }: { timeline: Timeline }) {
  const { unit } = timeline;
  const { min = 0, max = 1 } = useSession().dataset.source.scale ?? {};
  const openPeriod = usePeriodDrillDown(unit);
  const periods = trimSparsePeriods(timeline.periods, MIN_PERIOD_REVIEWS);
  const values = periods.map(({ reviews, mean }) =>
    reviews >= MIN_PERIOD_REVIEWS ? mean : undefined,
  );
  const means = values.filter((mean) => mean !== undefined);
  if (means.length === 0) {
    return (
      <EmptyState title="Not enough data">
        No {unit} has {MIN_PERIOD_REVIEWS} rated reviews.
      </EmptyState>
    );
  }
  // Padding keeps a small fluctuation from filling the chart.
  const padding = (max - min) / 10;
  const axis = createAxis(
    Math.max(min, Math.min(...means) - padding),
    Math.min(max, Math.max(...means) + padding),
    4,
  );
  return (
    <Chart
      {...CHART_SIZE}
      label={`Mean rating per ${unit}`}
      data={periods}
      caption={`Mean per ${unit}`}
      describe={(period) =>
        `${formatPeriod(unit, period)}: mean ${formatDecimal(period.mean)} of ${formatCount(period.reviews, "review")}`
      }
      onSelect={openPeriod}
    >
      <ValueAxis axis={axis} format={formatNumber} />
      <Line values={values} axis={axis} color="var(--text)" />
      <BandAxis
        labels={periods.map((period) => formatPeriodTick(unit, period))}
        maxLabels={MAX_LABELS}
      />
    </Chart>
  );
}
