// Controls that edit the topic definitions in the recipe.
import { useState } from "preact/hooks";
import {
  addTopic,
  hideTopic,
  mergeTopics,
  renameTopic,
  type TopicDefinitions,
  type TopicSummary,
} from "starfold";
import {
  Button,
  Chip,
  Form,
  LinkButton,
  Select,
  splitCommaList,
  TextField,
} from "../../components/controls.tsx";
import { Icon } from "../../components/icon.tsx";
import { Panel } from "../../components/panel.tsx";
import { Popover } from "../../components/popover.tsx";
import { useControl, useSession } from "../../state/session.ts";

interface UndoEntry {
  description: string;
  /** The recipe's definitions before the edit; undefined if they were fitted. */
  definitions: TopicDefinitions | undefined;
}

/** See {@link useTopicEditor}. */
export type TopicEditor = ReturnType<typeof useTopicEditor>;

/** Edits the recipe's definitions, starting from the `fitted` ones, with an undo stack. */
export function useTopicEditor(fitted: TopicDefinitions | undefined) {
  const { recipe, updateRecipe } = useSession();
  const [undoStack, setUndoStack] = useControl<UndoEntry[]>("topics.undoStack", []);
  const saved = recipe.value.definitions;
  const definitions = saved ?? fitted;
  const lastEdit = undoStack.at(-1);
  return {
    definitions,
    isEdited: !!saved,
    lastEdit,
    edit(description: string, update: (current: TopicDefinitions) => TopicDefinitions | undefined) {
      if (!definitions) return;
      setUndoStack([...undoStack, { description, definitions: saved }]);
      updateRecipe({ definitions: update(definitions) });
    },
    undo() {
      setUndoStack(undoStack.slice(0, -1));
      updateRecipe({ definitions: lastEdit?.definitions });
    },
  };
}

/** The last edit, and the button that reverts it. */
export function UndoControl({ editor: { lastEdit, undo } }: { editor: TopicEditor }) {
  return (
    <div class="row align-end">
      <span class="caption" role="status">
        {lastEdit?.description}
      </span>
      <Button disabled={!lastEdit} onClick={undo}>
        Undo
      </Button>
    </div>
  );
}

interface MenuProps {
  topic: TopicSummary;
  /** The listed topics, into which `topic` can be merged. */
  listed: TopicSummary[];
  editor: TopicEditor;
}

/** A popover that renames, merges or hides one topic. */
export function TopicMenu({ topic: { id, name }, listed, editor }: MenuProps) {
  const exists = (key: string) => editor.definitions?.topics.some((other) => other.id === key);
  const targets = listed.filter((other) => other.id !== id && exists(other.id));
  return (
    <Popover label={`Edit ${name}`} class="icon-button" trigger={<Icon name="more" />}>
      {(close) => {
        const edit: TopicEditor["edit"] = (description, update) => {
          close();
          // A stale row can outlive its definition until the list is counted again.
          if (exists(id)) editor.edit(description, update);
        };
        const rename = (newName: string) =>
          edit(`Renamed “${name}” to “${newName}”`, (current) => renameTopic(current, id, newName));
        const merge = (target: TopicSummary | undefined) =>
          target &&
          edit(`Merged “${name}” into “${target.name}”`, (current) =>
            mergeTopics(current, [target.id, id]),
          );
        return (
          <div class="stack">
            <Form submitLabel="Rename" onSubmit={(getValue) => rename(getValue("name"))}>
              <TextField label="New name" name="name" defaultValue={name} />
            </Form>
            {targets.length > 0 && <MergeForm targets={targets} onMerge={merge} />}
            <Button onClick={() => edit(`Hid “${name}”`, (current) => hideTopic(current, id))}>
              Hide this topic
            </Button>
          </div>
        );
      }}
    </Popover>
  );
}

function MergeForm(props: { targets: TopicSummary[]; onMerge(target?: TopicSummary): void }) {
  const { targets, onMerge } = props;
  const [target, setTarget] = useState(targets[0]);
  return (
    <Form submitLabel="Merge" onSubmit={() => onMerge(target)}>
      <Select
        label="Merge into"
        options={targets.map((other) => [other, other.name] as const)}
        value={target}
        onChange={setTarget}
      />
    </Form>
  );
}

/** A panel that adds topics, restores hidden ones and discards all edits. */
export function EditorPanel({ editor }: { editor: TopicEditor }) {
  const { definitions, isEdited, edit } = editor;
  const hidden = definitions?.topics.filter((topic) => topic.hidden) ?? [];
  return (
    <Panel title="Your topics" variant="third" subtitle="Words of similar meaning match too">
      <div class="stack">
        <Form
          submitLabel="Add topic"
          validate={(getValue) => {
            if (!definitions) return "Wait until the topics have been found.";
            return splitCommaList(getValue("words")).length
              ? undefined
              : "Enter at least one word.";
          }}
          onSubmit={(getValue) =>
            edit(`Added “${getValue("name")}”`, (current) =>
              addTopic(current, getValue("name"), splitCommaList(getValue("words"))),
            )
          }
        >
          <TextField label="Name" name="name" placeholder="Packaging" />
          <TextField
            label="A few words, with commas between"
            name="words"
            placeholder="box, wrapping, padding"
          />
        </Form>
        {hidden.length > 0 && (
          <div class="chip-group row">
            <h3>Hidden</h3>
            {hidden.map(({ id, name }) => (
              <Chip
                key={id}
                label={name}
                removeLabel={`Show ${name}`}
                onRemove={() =>
                  edit(`Restored “${name}”`, (current) => hideTopic(current, id, false))
                }
              />
            ))}
          </div>
        )}
        <p class="caption">
          Edits are saved in the recipe, so next month’s file is counted the same way.{" "}
          {isEdited && (
            <LinkButton onClick={() => edit("Reset the topics", () => undefined)}>
              Reset the topics
            </LinkButton>
          )}
        </p>
      </div>
    </Panel>
  );
}
