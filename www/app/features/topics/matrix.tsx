import { type Bag, compute, count, role, type TopicSide, type Topics } from "starfold";
import { sumSeries } from "../../components/charts/periods.ts";
import { type Option, Select } from "../../components/controls.tsx";
import { DrillDownLink } from "../../components/drill-down.tsx";
import { Panel } from "../../components/panel.tsx";
import { EmptyState, QueryResult } from "../../components/query-result.tsx";
import { type Column, Table } from "../../components/table.tsx";
import { formatInteger, formatPercent } from "../../format/values.ts";
import type { Dataset } from "../../state/dataset.ts";
import { toLabel } from "../../state/fields.ts";
import { type QueryState, useSelectionQuery } from "../../state/query.ts";
import { useControl, useSession } from "../../state/session.ts";
import { TOPIC_COUNT } from "../../state/topics.ts";
import {
  createVersionSegment,
  listPeriodSegments,
  listRoleGroups,
  type Segment,
  sortVersions,
} from "./segments.ts";
import { TOPIC_SIDES } from "./topic-list.tsx";

const MAX_SEGMENTS = 8;

const HELP = `The share of each column's reviews that have the topic. The columns are the
  ${MAX_SEGMENTS} products or versions with the most reviews, or up to ${MAX_SEGMENTS} spans of time.`;

type Dimension = "product" | "version" | "time";

const DIMENSION_OPTIONS: Option<Dimension>[] = [
  ["product", "Product"],
  ["version", "Version"],
  ["time", "Period"],
];

interface Matrix {
  side: TopicSide;
  segments: Segment[];
  /** `counts` is parallel to `segments`. */
  rows: { topic: Topics[TopicSide][number]; counts: number[] }[];
}

/** A panel with the largest topics of `side`, by product, version or period. */
export function TopicMatrix({ topics, side }: { topics: QueryState<Topics>; side: TopicSide }) {
  const { dataset } = useSession();
  const options = DIMENSION_OPTIONS.filter(([role]) => dataset.source.fields[role]);
  const [chosen, setDimension] = useControl<Dimension | undefined>("topics.dimension", undefined);
  const [dimension, label] = options.find(([role]) => role === chosen) ?? options[0] ?? [];
  const query = useSelectionQuery(
    ["topic matrix", topics.result?.definitions, side, dimension],
    (bag) => ({
      compute: ({ signal }) =>
        computeMatrix(bag, topics.result as Topics, side, dimension as Dimension, dataset, signal),
    }),
    { isEnabled: !!dimension && !!topics.result && !topics.isPending },
  );
  if (!dimension || topics.failure) return null;
  const title = `${TOPIC_SIDES[side].title} by ${label?.toLowerCase()}`;
  return (
    <Panel title={title} help={HELP} variant={TOPIC_SIDES[side].sentiment}>
      <div class="toolbar panel-toolbar">
        <Select label="Columns" options={options} value={dimension} onChange={setDimension} />
      </div>
      <QueryResult query={query} lines={TOPIC_COUNT}>
        {(matrix) => <MatrixTable label={title} matrix={matrix} />}
      </QueryResult>
    </Panel>
  );
}

async function computeMatrix(
  bag: Bag,
  result: Topics,
  side: TopicSide,
  dimension: Dimension,
  dataset: Dataset,
  signal?: AbortSignal,
): Promise<Matrix> {
  const topics = result[side].slice(0, TOPIC_COUNT);
  if (dimension === "time") {
    const segments = listPeriodSegments(result.timeline, MAX_SEGMENTS);
    const rows = topics.map((topic) => ({
      topic,
      counts: segments.map(({ group }) => sumSeries(topic.series, result.timeline.periods, group)),
    }));
    return { side, segments, rows };
  }
  const largest = await listRoleGroups(bag, dimension, MAX_SEGMENTS).compute({ signal });
  const groups = dimension === "version" ? sortVersions(largest) : largest;
  const segments = groups.map((group): Segment => {
    if (dimension === "version") return createVersionSegment([group], dataset);
    const { key, name, reviews } = group;
    if (name) dataset.productNames.set(key, name);
    return { label: name ?? String(key), selection: { products: [key] }, reviews };
  });
  const shown =
    dimension === "product" ? bag.where({ products: groups.map(({ key }) => key) }) : bag;
  const countsByTopic = await compute(
    topics.map(({ selection }) => shown.where(selection).foldby(role(dimension), count())),
    { signal },
  );
  const rows = topics.map((topic, index) => {
    const counts = new Map(countsByTopic[index]?.map(([key, total]) => [toLabel(key), total]));
    return { topic, counts: groups.map(({ key }) => counts.get(key) ?? 0) };
  });
  return { side, segments, rows };
}

function MatrixTable({
  label,
  matrix: { side, segments, rows },
}: {
  label: string;
  matrix: Matrix;
}) {
  type Row = Matrix["rows"][number];
  if (rows.length === 0 || segments.length === 0) return <EmptyState title="Nothing to compare" />;
  const getShare = ({ counts }: Row, index: number) =>
    (counts[index] ?? 0) / (segments[index] as Segment).reviews;
  const maxShare = Math.max(
    ...rows.flatMap((row) => segments.map((_, index) => getShare(row, index))),
  );
  const columns = segments.map(
    (segment, index): Column<Row> => ({
      name: `${segment.label} (${formatInteger(segment.reviews)})`,
      variant: "heat-cell",
      value: (row) => getShare(row, index),
      render: (row) => (
        <span style={{ "--fill": getShare(row, index) / maxShare || 0 }}>
          <DrillDownLink
            title={`${row.topic.name}, ${segment.label}`}
            selection={row.topic.selection}
            within={segment.selection}
            sentiment={TOPIC_SIDES[side].sentiment}
          >
            {formatPercent(getShare(row, index))}
          </DrillDownLink>
        </span>
      ),
    }),
  );
  return (
    <Table<Row>
      label={label}
      variant="matrix"
      rows={rows}
      columns={[{ name: "Topic", value: ({ topic }) => topic.name }, ...columns]}
    />
  );
}
