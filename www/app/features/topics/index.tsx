import type { TopicSide, TopicSummary } from "starfold";
import { SegmentedControl } from "../../components/controls.tsx";
import { EmptyState } from "../../components/query-result.tsx";
import type { Column } from "../../components/table.tsx";
import { MODEL_UNAVAILABLE_MESSAGE } from "../../format/errors.ts";
import { useControl } from "../../state/session.ts";
import { isModelUnavailable, useTopics } from "../../state/topics.ts";
import { EditorPanel, TopicMenu, UndoControl, useTopicEditor } from "./editor.tsx";
import { TopicMatrix } from "./matrix.tsx";
import { TOPIC_SIDES, TopicList } from "./topic-list.tsx";

const LISTED_TOPIC_COUNT = 20;

const SIDE_OPTIONS = Object.entries(TOPIC_SIDES).map(
  ([side, { title }]) => [side as TopicSide, title] as const,
);

/** Lists and edits the topics, and breaks them down by product, version or period. */
export function TopicsView() {
  const [side, setSide] = useControl<TopicSide>("topics.side", "complaints");
  const query = useTopics(LISTED_TOPIC_COUNT);
  const editor = useTopicEditor(query.result?.definitions);
  if (isModelUnavailable(query.failure?.error)) {
    return (
      <EmptyState title="No topics for these reviews">
        {MODEL_UNAVAILABLE_MESSAGE} The Phrases view works without a model.
      </EmptyState>
    );
  }
  const actionsColumn: Column<TopicSummary> = {
    name: "Edit",
    isHeaderHidden: true,
    variant: "actions-cell",
    render: (topic) => (
      <TopicMenu key={topic.id} topic={topic} listed={query.result?.[side] ?? []} editor={editor} />
    ),
  };
  return (
    <div class="grid">
      <div class="toolbar panel-controls">
        <SegmentedControl
          label="Kind of topic"
          options={SIDE_OPTIONS}
          pressed={[side]}
          onChange={setSide}
        />
        <UndoControl editor={editor} />
      </div>
      <TopicList query={query} side={side} width="two-thirds" actionsColumn={actionsColumn} />
      <EditorPanel editor={editor} />
      <TopicMatrix topics={query} side={side} />
    </div>
  );
}
