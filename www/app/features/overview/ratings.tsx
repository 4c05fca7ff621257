import type { Report, Selection } from "starfold";
import { Chart } from "../../components/charts/chart.tsx";
import { toPercent } from "../../components/charts/marks.tsx";
import { useDrillDown } from "../../components/drill-down.tsx";
import { Panel } from "../../components/panel.tsx";
import { QueryResult } from "../../components/query-result.tsx";
import { formatCount, formatPercent, formatRoundedPercent } from "../../format/values.ts";
import type { Dataset } from "../../state/dataset.ts";
import type { QueryState } from "../../state/query.ts";
import { formatRating, getSentimentName, hasFewRatings, SENTIMENTS } from "../../state/ratings.ts";
import { useSession } from "../../state/session.ts";

const MAX_LABEL_LENGTH = 18;

const HELP = `The share of rated reviews that give each rating. Orange ratings count as negative and
  blue ones as positive.`;

interface Bar {
  label: string;
  sentiment: string;
  count: number;
  selection: Selection;
}

/** The distribution of ratings. */
export function RatingsPanel({ query, width }: { query: QueryState<Report>; width: string }) {
  return (
    <Panel title="Ratings" variant={width} help={HELP}>
      <QueryResult query={query} lines={7}>
        {(report) => <RatingsChart report={report} />}
      </QueryResult>
    </Panel>
  );
}

/** Best first. A rating that the selection lacks keeps its bar, so the layout is stable. */
function listBars(report: Report, dataset: Dataset): Bar[] {
  if (!hasFewRatings(dataset)) {
    return SENTIMENTS.toReversed().map((sentiment) => ({
      label: sentiment,
      sentiment,
      count: report.sentiment[sentiment],
      selection: { sentiment },
    }));
  }
  return dataset.ratings.toReversed().map(({ value, sentiment }) => ({
    label: formatRating(value, dataset),
    sentiment: getSentimentName(sentiment),
    count: report.ratings.find((rating) => rating.value === value)?.count ?? 0,
    selection: { ratings: [value] },
  }));
}

function RatingsChart({ report }: { report: Report }) {
  const openDrillDown = useDrillDown();
  const bars = listBars(report, useSession().dataset);
  const total = bars.reduce((sum, { count }) => sum + count, 0);
  const maxCount = Math.max(1, ...bars.map(({ count }) => count));
  const labelLength = Math.min(
    MAX_LABEL_LENGTH,
    Math.max(0, ...bars.map(({ label }) => label.length)),
  );
  const height = Math.min(236, 48 * bars.length);
  const barHeight = Math.min(26, (0.7 * height) / bars.length);
  return (
    <Chart
      label="Reviews by rating"
      data={bars}
      isHorizontal
      height={height}
      margin={[0, 40, 0, 14 + 7.5 * labelLength]}
      caption={formatCount(total, "rated review")}
      describe={({ label, count }) =>
        `${label}: ${formatCount(count, "review")}, ${formatPercent(count / total)}`
      }
      onSelect={({ label, selection }) => openDrillDown({ title: `Rated ${label}`, selection })}
    >
      {bars.map(({ label, sentiment, count }, index) => {
        const y = ((index + 0.5) * height) / bars.length;
        const width = toPercent(count / maxCount);
        return (
          <g key={index} font-size="12">
            <text x="-8" y={y} dy="0.32em" text-anchor="end" fill="var(--text)">
              {label.length > labelLength ? `${label.slice(0, labelLength - 1)}…` : label}
            </text>
            <rect
              y={y - barHeight / 2}
              width={width}
              height={barHeight}
              rx="2"
              fill={`var(--${sentiment})`}
            />
            <text x={width} y={y} dx="6" dy="0.32em">
              {formatRoundedPercent(count / total)}
            </text>
          </g>
        );
      })}
    </Chart>
  );
}
