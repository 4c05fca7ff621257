import type { Complaints, Topic } from "starfold";
import { DrillDownLink } from "../../components/drill-down.tsx";
import { Panel } from "../../components/panel.tsx";
import { EmptyState, QueryResult } from "../../components/query-result.tsx";
import { meterColumn } from "../../components/table.tsx";
import { TopicTable } from "../../components/topic-table.tsx";
import { formatPercent } from "../../format/values.ts";
import { useSelectionQuery } from "../../state/query.ts";
import { hasBothSides } from "../../state/ratings.ts";
import { useSession } from "../../state/session.ts";
import { RankingPanel } from "./rankings.tsx";

const HELP = `Phrases that set negative and positive reviews apart by more than chance would. Share is
  the part of all rated reviews that use the phrase. Rating gap is their mean rating minus that of
  the rest; a yes counts as 1 and a no as 0. The order is by how far a phrase moves the overall
  rating: share times gap. This is association, not cause.`;

const LISTS = [
  {
    key: "complaints",
    title: "Complaints",
    sentiment: "negative",
    subtitle: "What pulls the rating down most",
  },
  { key: "praise", title: "Praise", sentiment: "positive", subtitle: "What lifts the rating most" },
] as const;

/** The phrases that move the rating most, or the commonest if there are not two sides to compare. */
export function RatingImpact() {
  const { dataset, filters } = useSession();
  const isEnabled = hasBothSides(filters.value, dataset);
  const query = useSelectionQuery(
    ["complaints"],
    (bag, reading) => bag.complaints({ ...reading, k: 8 }),
    { isEnabled },
  );
  if (!isEnabled || (query.result?.enoughData === false && !query.isPending)) {
    const subtitle = dataset.source.fields.rating
      ? "Complaints and praise appear when enough happy and unhappy reviews are selected together"
      : "With no ratings, phrases cannot be told to be complaints or praise";
    return <RankingPanel title="Common phrases" subtitle={subtitle} options={{ k: 10 }} />;
  }
  return LISTS.map(({ key, title, sentiment, subtitle }) => (
    <Panel key={key} title={title} subtitle={subtitle} help={HELP} variant={`half ${sentiment}`}>
      <QueryResult query={query} lines={12}>
        {(result: Complaints) =>
          result[key].length === 0 ? (
            <EmptyState title="Nothing stands out">
              No phrase marks the {sentiment} reviews beyond chance.
            </EmptyState>
          ) : (
            <PhraseTopicTable
              label={title}
              nameHeader="Phrase"
              topics={result[key]}
              scale={[...result.complaints, ...result.praise]}
              periods={result.timeline.periods}
            />
          )
        }
      </QueryResult>
    </Panel>
  ));
}

interface TableProps {
  label: string;
  nameHeader: string;
  topics: Topic[];
  /** The topics whose shares set the scale of the bars. */
  scale?: Topic[];
  periods: Complaints["timeline"]["periods"];
}

/** A table of phrases or themes, with their share of all reviews. */
export function PhraseTopicTable({ scale, ...props }: TableProps) {
  const renderName = ({ name, selection, gap }: Topic) => (
    <DrillDownLink
      variant="phrase"
      title={name}
      selection={selection}
      sentiment={gap === undefined ? undefined : gap < 0 ? "negative" : "positive"}
    />
  );
  const getShare = ({ share }: Topic) => share;
  const shareColumn = meterColumn("Share", getShare, formatPercent, scale ?? props.topics);
  return <TopicTable {...props} renderName={renderName} shareColumn={shareColumn} />;
}
