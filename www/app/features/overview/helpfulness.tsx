import type { Report, Votes } from "starfold";
import { Chart } from "../../components/charts/chart.tsx";
import { BandAxis, Columns } from "../../components/charts/marks.tsx";
import { useDrillDown } from "../../components/drill-down.tsx";
import { Panel } from "../../components/panel.tsx";
import { EmptyState, QueryResult } from "../../components/query-result.tsx";
import {
  formatCompact,
  formatCount,
  formatInteger,
  formatRoundedPercent,
} from "../../format/values.ts";
import type { QueryState } from "../../state/query.ts";

/** A bin with fewer reviews is mostly noise. */
const MIN_BIN_REVIEWS = 5;

const HELP = `For reviews of each length, the mean share of their votes that say “helpful”. Where a
  file has only upvotes, it is the share of reviews with at least one. Lengths with fewer than
  ${MIN_BIN_REVIEWS} such reviews are left out.`;

/** Helpfulness by review length. */
export function HelpfulnessPanel({ query, width }: { query: QueryState<Report>; width?: string }) {
  return (
    <Panel title="Helpfulness by length" variant={width} help={HELP}>
      <QueryResult query={query} lines={5}>
        {({ helpfulness }) =>
          helpfulness?.enoughData ? (
            <HelpfulnessChart allBins={helpfulness.byLength} />
          ) : (
            <EmptyState title="Not enough data">Too few of these reviews have votes.</EmptyState>
          )
        }
      </QueryResult>
    </Panel>
  );
}

const getShare = (bin: Votes) => bin.meanHelpfulness ?? bin.helpful / bin.reviews;

function formatBin({ minLength, maxLength }: Votes): string {
  const upperBound = maxLength === undefined ? " or more" : `–${formatInteger(maxLength)}`;
  return `${formatInteger(minLength)}${upperBound} characters`;
}

function HelpfulnessChart({ allBins }: { allBins: Votes[] }) {
  const openDrillDown = useDrillDown();
  const hasRatios = allBins.some((bin) => bin.meanHelpfulness != null);
  const bins = allBins.filter((bin) => (hasRatios ? bin.voted : bin.reviews) >= MIN_BIN_REVIEWS);
  const maxShare = Math.max(...bins.map(getShare)) || 1;
  const measure = hasRatios ? "votes that say “helpful”" : "reviews with an upvote";
  return (
    <Chart
      label="Helpfulness by length"
      data={bins}
      height={122}
      margin={[20, 0, 22, 0]}
      caption={`Share of ${measure}, by length in characters`}
      describe={(bin) =>
        `${formatBin(bin)}: ${formatRoundedPercent(getShare(bin))}, ${formatCount(bin.reviews, "review")}`
      }
      onSelect={(bin) =>
        openDrillDown({
          title: formatBin(bin),
          selection: { minLength: bin.minLength, maxLength: bin.maxLength },
        })
      }
    >
      <Columns
        columns={bins.map((bin) => ({
          value: getShare(bin),
          label: formatRoundedPercent(getShare(bin)),
        }))}
        axis={{ ticks: [], toFraction: (share) => share / maxShare }}
        fill="var(--neutral)"
        width={Math.min(0.7, 0.1 * bins.length)}
      />
      <line x2="100%" y1="100%" y2="100%" stroke="var(--border)" />
      <BandAxis
        labels={bins.map((bin) => `${formatCompact(bin.minLength)}+`)}
        maxLabels={bins.length}
      />
    </Chart>
  );
}
