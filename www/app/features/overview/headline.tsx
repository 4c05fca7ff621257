import type { Report, TopicSide, Topics } from "starfold";
import { DrillDownLink } from "../../components/drill-down.tsx";
import { Metrics } from "../../components/metrics.tsx";
import { QueryResult } from "../../components/query-result.tsx";
import {
  formatCount,
  formatDecimal,
  formatInteger,
  formatRoundedPercent,
} from "../../format/values.ts";
import type { QueryState } from "../../state/query.ts";
import { useSession } from "../../state/session.ts";
import { type LatestChanges, listSignificantChanges } from "../topics/changes.tsx";
import { TOPIC_SIDES, TopicLink } from "../topics/topic-list.tsx";

/** Praise is left out of the summary if a smaller share of the reviews is positive. */
const MIN_POSITIVE_SHARE = 0.1;

interface Props {
  report: QueryState<Report>;
  topics?: QueryState<Topics>;
  changes?: QueryState<LatestChanges>;
}

/** A summary in a few sentences, beside the main numbers. */
export function Headline({ report, topics, changes }: Props) {
  const { scale } = useSession().dataset.source;
  // The mean of a binary rating would only repeat the positive share.
  const isGraded = !scale || scale.max - scale.min > 1;
  return (
    <div class="headline">
      {topics && !topics.failure && (
        <QueryResult query={topics} lines={2.5}>
          {(result) => (
            <p class="summary-sentence">
              {describeSentiment(result)}{" "}
              <TopicSentence topics={result} side="complaints" count={2} />
              {changes?.result && !changes.isPending && <RisingSentence latest={changes.result} />}
              {result.positive >= MIN_POSITIVE_SHARE * result.reviews && (
                <TopicSentence topics={result} side="praise" count={1} />
              )}
            </p>
          )}
        </QueryResult>
      )}
      <QueryResult query={report} lines={1.5}>
        {({ reviews, describe, sentiment: { negative, neutral, positive } }) => {
          const ratedCount = negative + neutral + positive;
          const isRated = ratedCount > 0;
          const mean = formatDecimal(describe.rating?.mean);
          return (
            <Metrics
              items={[
                ["Reviews", formatInteger(reviews)],
                isRated && isGraded && ["Mean rating", mean, scale && `of ${scale.max}`],
                isRated && ["Positive", formatRoundedPercent(positive / ratedCount)],
                isRated && ["Negative", formatRoundedPercent(negative / ratedCount)],
              ]}
            />
          );
        }}
      </QueryResult>
    </div>
  );
}

/** States the negative count, in a form that holds for any size and any balance. */
function describeSentiment({ reviews, negative, sentimentInferred }: Topics): string {
  const total = formatCount(reviews, "review");
  const verb = `${negative === 1 || reviews === 1 ? "is" : "are"} negative`;
  const count = negative === 0 ? "None" : formatInteger(negative);
  return `${count} of ${total} ${verb}${sentimentInferred ? ", judged by the text alone" : ""}.`;
}

function TopicSentence({
  topics,
  side,
  count,
}: {
  topics: Topics;
  side: TopicSide;
  count: number;
}) {
  const largest = topics[side].toSorted((a, b) => b.reviews - a.reviews).slice(0, count);
  if (!largest[0]?.reviews) return null;
  const variant = `text-sentiment ${TOPIC_SIDES[side].sentiment}`;
  return (
    <>
      {side === "complaints" ? "People complain most about " : "The most praise goes to "}
      {largest.map((topic, index) => (
        <>
          {index > 0 && ", then "}
          <TopicLink topic={topic} side={side} variant={variant} />
        </>
      ))}
      .{" "}
    </>
  );
}

function RisingSentence({ latest }: { latest: NonNullable<LatestChanges> }) {
  const rising = listSignificantChanges(latest.changes).find(
    ({ side, change }) => side === "complaints" && change > 0,
  );
  if (!rising) return null;
  return (
    <>
      On the rise:{" "}
      <DrillDownLink
        variant="text-sentiment negative"
        title={rising.name}
        selection={rising.selection}
        sentiment="negative"
      />
      .{" "}
    </>
  );
}
