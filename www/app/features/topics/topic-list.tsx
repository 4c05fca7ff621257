import type { ComponentChildren } from "preact";
import type { TopicSide, TopicSummary, Topics } from "starfold";
import { DrillDownLink } from "../../components/drill-down.tsx";
import { Panel } from "../../components/panel.tsx";
import { EmptyState, QueryResult } from "../../components/query-result.tsx";
import { type Column, meterColumn } from "../../components/table.tsx";
import { TopicTable } from "../../components/topic-table.tsx";
import { formatCount, formatPercent, formatRoundedPercent } from "../../format/values.ts";
import type { QueryState } from "../../state/query.ts";

const SHARED_HELP = `Topics are matched by meaning, clause by clause, so one review can count for
  several. Rating gap is the mean rating of a topic's reviews minus that of the rest: an
  association, not a cause.`;

/** The labels of each list of topics. */
export const TOPIC_SIDES = {
  complaints: {
    title: "Complaints",
    sentiment: "negative",
    population: "negative",
    help: `Reviews is how many complain about the topic, whatever their rating. The share is of the negative reviews. ${SHARED_HELP}`,
  },
  praise: {
    title: "Praise",
    sentiment: "positive",
    population: "positive",
    help: `Reviews is how many praise the topic, whatever their rating. The share is of the positive reviews. ${SHARED_HELP}`,
  },
  requests: {
    title: "Requests",
    sentiment: undefined,
    population: "all",
    help: "What reviewers ask for, in words such as “please add” and “I wish”, grouped by topic.",
  },
} as const;

interface LinkProps {
  topic: TopicSummary;
  side: TopicSide;
  variant: string;
}

/** A link to a topic's reviews. */
export function TopicLink({ topic, side, variant }: LinkProps) {
  const { sentiment, population } = TOPIC_SIDES[side];
  const share = sentiment ? `In ${formatPercent(topic.sideShare)} of ${population} reviews. ` : "";
  const keywords = topic.keywords.length > 0 ? `Keywords: ${topic.keywords.join(", ")}.` : "";
  return (
    <DrillDownLink
      variant={variant}
      title={topic.name}
      selection={topic.selection}
      sentiment={sentiment}
      description={share + keywords}
    />
  );
}

interface Props {
  query: QueryState<Topics>;
  side: TopicSide;
  /** The panel's width in the grid. */
  width: string;
  subtitle?: ComponentChildren;
  maxRows?: number;
  hasGapColumn?: boolean;
  actionsColumn?: Column<TopicSummary>;
}

/** A panel with one list of topics. */
export function TopicList({ query, side, width, subtitle, maxRows, ...tableProps }: Props) {
  const { title, sentiment = "", population, help } = TOPIC_SIDES[side];
  return (
    <Panel title={title} subtitle={subtitle} help={help} variant={`${width} ${sentiment}`}>
      <QueryResult query={query} lines={1.5 * (maxRows ?? 10)}>
        {(topics) => {
          const rows = topics[side].slice(0, maxRows);
          if (rows.length === 0) return <EmptyState title={`No recurring ${side}`} />;
          const getShare = (topic: TopicSummary) => topic.sideShare;
          return (
            <div class="stack">
              <TopicTable
                label={title}
                nameHeader="Topic"
                topics={rows}
                periods={topics.timeline.periods}
                renderName={(topic) => <TopicLink topic={topic} side={side} variant="phrase" />}
                shareColumn={meterColumn(`Of ${population}`, getShare, formatPercent, rows)}
                {...tableProps}
              />
              {side === "complaints" && <Coverage topics={topics} />}
            </div>
          );
        }}
      </QueryResult>
    </Panel>
  );
}

/** How many negative reviews the listed complaints leave unexplained. */
function Coverage({ topics: { coverage, negative } }: { topics: Topics }) {
  if (negative === 0) return null;
  return (
    <p class="text-muted coverage">
      These explain <b>{formatRoundedPercent(coverage.share)}</b> of the{" "}
      {formatCount(negative, "negative review")}.{" "}
      {coverage.remaining > 0 && (
        <>
          Unexplained:{" "}
          <DrillDownLink title="Unexplained negative reviews" selection={coverage.selection}>
            {formatCount(coverage.remaining, "review")}
          </DrillDownLink>
          .
        </>
      )}
    </p>
  );
}
