import { EmptyState } from "../../components/query-result.tsx";
import { MODEL_UNAVAILABLE_MESSAGE } from "../../format/errors.ts";
import { useSelectionQuery } from "../../state/query.ts";
import { useSession } from "../../state/session.ts";
import { isModelUnavailable, useTopics } from "../../state/topics.ts";
import { RatingImpact } from "../phrases/rating-impact.tsx";
import { ChangesPanel, useLatestChanges } from "../topics/changes.tsx";
import { TopicList } from "../topics/topic-list.tsx";
import { Headline } from "./headline.tsx";
import { HelpfulnessPanel } from "./helpfulness.tsx";
import { RatingsPanel } from "./ratings.tsx";
import { StatisticsPanel } from "./statistics.tsx";
import { TimelinePanels } from "./timeline.tsx";

const MAX_REQUESTS = 5;

/** The brief: the largest problems, what changed and what people ask for, then the figures. */
export function OverviewView() {
  const { text, rating, time, version, helpful } = useSession().dataset.source.fields;
  // The figures need no text analysis, so they show while the topics are still being computed.
  const report = useSelectionQuery(["figures"], (bag) =>
    bag.report({ phrases: 0, include: ["timeline", "helpfulness"] }),
  );
  const topics = useTopics();
  const changes = useLatestChanges(topics);
  const lacksModel = isModelUnavailable(topics.failure?.error);
  const hasTopics = !!text && !lacksModel;
  const hasChanges = hasTopics && !!(time || version);
  const hasVotes = !!(helpful && text);
  // Half-width panels pair up, and an odd last one takes the whole row.
  const halfCount = 1 + Number(!rating !== !time) + Number(hasVotes);
  const lastWidth = halfCount % 2 === 0 ? "half" : undefined;

  if (report.result?.reviews === 0) {
    return (
      <div class="overview" aria-busy={report.isPending}>
        <EmptyState title="No reviews match">Remove a filter above to see more.</EmptyState>
      </div>
    );
  }
  const scopeNote = rating ? ", in reviews of any rating" : "";
  const listProps = { query: topics, width: "half", hasGapColumn: false };
  return (
    <div class="overview grid" aria-busy={report.isPending || (hasTopics && topics.isPending)}>
      <Headline
        report={report}
        topics={hasTopics ? topics : undefined}
        changes={hasChanges ? changes : undefined}
      />
      {hasTopics && (
        <>
          <TopicList
            {...listProps}
            side="complaints"
            subtitle={`The largest problems${scopeNote}`}
          />
          <TopicList {...listProps} side="praise" subtitle={`What people like most${scopeNote}`} />
          {hasChanges && <ChangesPanel query={changes} width="half" />}
          <TopicList
            {...listProps}
            side="requests"
            subtitle="What people ask for"
            width={hasChanges ? "half" : ""}
            maxRows={MAX_REQUESTS}
          />
        </>
      )}
      {lacksModel && (
        <>
          <p class="caption panel-controls">
            Phrases are shown in place of topics. {MODEL_UNAVAILABLE_MESSAGE}
          </p>
          <RatingImpact />
        </>
      )}
      {rating && <RatingsPanel query={report} width={time ? "third" : "half"} />}
      {time && <TimelinePanels query={report} />}
      <StatisticsPanel query={report} width={hasVotes ? "half" : lastWidth} />
      {hasVotes && <HelpfulnessPanel query={report} width={lastWidth} />}
    </div>
  );
}
