import type { TopicChange, TopicChanges, TopicSide, Topics } from "starfold";
import { describePeriods } from "../../components/charts/periods.ts";
import { SegmentedControl } from "../../components/controls.tsx";
import { DrillDownLink } from "../../components/drill-down.tsx";
import { Panel } from "../../components/panel.tsx";
import { EmptyState, QueryResult } from "../../components/query-result.tsx";
import { type Column, csvColumn, numberColumn, Table } from "../../components/table.tsx";
import { formatCount, formatPercent, formatPoints } from "../../format/values.ts";
import { type QueryState, useSelectionQuery } from "../../state/query.ts";
import { useControl, useSession } from "../../state/session.ts";
import { useIsStaticExport } from "../../state/static-export.ts";
import {
  createVersionSegment,
  listRoleGroups,
  type Segment,
  sortVersions,
  splitLatest,
} from "./segments.ts";
import { TOPIC_SIDES } from "./topic-list.tsx";

const MAX_ROWS = 6;
const SIDE_LABELS = { complaints: "Complaint", praise: "Praise", requests: "Request" };
const DIMENSION_OPTIONS = [
  ["version", "By version"],
  ["period", "By period"],
] as const;

const HELP = `Each topic's share of reviews in the latest period or version, against the one before.
  Periods and versions with few reviews are joined with their neighbors. Only changes beyond chance
  are listed, allowing for the number of topics tested. Change is in percentage points.`;

type Dimension = (typeof DIMENSION_OPTIONS)[number][0];
type Row = TopicChange & { side: TopicSide };

/** The two compared segments and their result. It is null if there is only one segment. */
export type LatestChanges = {
  before: Omit<Segment, "reviews">;
  after: Omit<Segment, "reviews">;
  dimension: Dimension;
  changes: TopicChanges;
} | null;

/** Compares the topics of the latest version, or else period, with those of the one before. */
export function useLatestChanges(topics: QueryState<Topics>): QueryState<LatestChanges> {
  const { dataset } = useSession();
  const { version, time } = dataset.source.fields;
  const [preferred] = useControl<Dimension>("changes.dimension", "version");
  const definitions = topics.result?.definitions;
  const query = useSelectionQuery<LatestChanges>(
    ["topic changes", definitions, preferred],
    (bag) => ({
      async compute(options) {
        const { unit, periods } = (topics.result as Topics).timeline;
        const useVersions = version && (preferred === "version" || !time);
        const versions = useVersions ? await listRoleGroups(bag, "version").compute(options) : [];
        const byVersion = splitLatest(sortVersions(versions));
        const [before, after] =
          byVersion?.map((groups) => createVersionSegment(groups, dataset)) ??
          splitLatest(periods)?.map((group) => describePeriods(unit, group)) ??
          [];
        if (!before || !after) return null;
        const changes = await bag
          .topicChanges({ definitions, a: before.selection, b: after.selection })
          .compute(options);
        return { before, after, changes, dimension: byVersion ? "version" : "period" };
      },
    }),
    { isEnabled: !!definitions && !topics.isPending && !!(version || time) },
  );
  return topics.failure ? { isPending: false, failure: topics.failure } : query;
}

/** The significant changes of all sides, largest first. */
export function listSignificantChanges(changes: TopicChanges): Row[] {
  return (Object.keys(TOPIC_SIDES) as TopicSide[])
    .flatMap((side) => changes[side].map((change) => ({ ...change, side })))
    .filter(({ significant }) => significant)
    .sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
}

/** A panel with the topics whose share has changed. */
export function ChangesPanel({
  query,
  width,
}: {
  query: QueryState<LatestChanges>;
  width: string;
}) {
  const { version, time } = useSession().dataset.source.fields;
  const [dimension, setDimension] = useControl<Dimension>("changes.dimension", "version");
  const isStaticExport = useIsStaticExport();
  const latest = query.result;
  const describeSide = (label: string, reviews: number) =>
    `${latest?.dimension === "version" ? "version " : ""}${label} (${formatCount(reviews, "review")})`;
  const subtitle =
    latest &&
    `From ${describeSide(latest.before.label, latest.changes.a)} to ${describeSide(latest.after.label, latest.changes.b)}`;
  return (
    <Panel title="What changed" subtitle={subtitle} help={HELP} variant={width}>
      {version && time && !isStaticExport && (
        <div class="panel-toolbar">
          <SegmentedControl
            label="Compare"
            options={DIMENSION_OPTIONS}
            pressed={[latest?.dimension ?? dimension]}
            onChange={setDimension}
          />
        </div>
      )}
      <QueryResult query={query} lines={5}>
        {(result) => <ChangeTable latest={result} />}
      </QueryResult>
    </Panel>
  );
}

function ChangeTable({ latest }: { latest: LatestChanges }) {
  if (!latest?.changes.enoughData) {
    return (
      <EmptyState title="Not enough data">
        It takes two periods or versions with enough reviews in each.
      </EmptyState>
    );
  }
  const rows = listSignificantChanges(latest.changes);
  if (rows.length === 0) {
    return <EmptyState title="Nothing changed">Any difference could be chance.</EmptyState>;
  }
  const shareColumn = (
    name: string,
    key: "a" | "b",
    segment: typeof latest.after,
  ): Column<Row> => ({
    name,
    variant: "number",
    value: (row) => row[key].share,
    render: (row) => (
      <DrillDownLink
        title={`${row.name}, ${segment.label}`}
        selection={row.selection}
        within={segment.selection}
        sentiment={TOPIC_SIDES[row.side].sentiment}
      >
        {formatPercent(row[key].share)}
      </DrillDownLink>
    ),
  });
  const renderChange = ({ side, change }: Row) => {
    const isWorse = change > 0 === (side === "complaints");
    const sentiment = side === "requests" ? "" : isWorse ? "negative" : "positive";
    return <span class={`text-sentiment ${sentiment}`}>{formatPoints(change)}</span>;
  };
  const renderName = ({ name, side }: Row) => (
    <>
      <span class="phrase">{name}</span> <span class="caption">{SIDE_LABELS[side]}</span>
    </>
  );
  return (
    <Table<Row>
      label="What changed"
      rows={rows.slice(0, MAX_ROWS)}
      createCsv={(writeRows) => writeRows(rows)}
      columns={[
        { name: "Topic", value: ({ name }) => name, render: renderName },
        csvColumn("Kind", ({ side }) => SIDE_LABELS[side]),
        shareColumn("Before", "a", latest.before),
        shareColumn("After", "b", latest.after),
        {
          ...numberColumn("Change", ({ change }) => change, formatPoints, "emphasized"),
          render: renderChange,
        },
        csvColumn("Change, low", ({ interval }) => interval[0]),
        csvColumn("Change, high", ({ interval }) => interval[1]),
      ]}
    />
  );
}
