import {
  Chip,
  Form,
  type GetFormValue,
  IconButton,
  splitCommaList,
  TextField,
} from "../../components/controls.tsx";
import { Panel } from "../../components/panel.tsx";
import { EmptyState, QueryResult } from "../../components/query-result.tsx";
import { useSelectionQuery } from "../../state/query.ts";
import { useSession } from "../../state/session.ts";
import { toggleItem } from "../../state/toggle-item.ts";
import { PhraseTopicTable } from "./rating-impact.tsx";

const HELP = `A review counts once for a theme if it uses any of the theme’s phrases. Rating gap is the
  mean rating of those reviews minus that of the rest.`;

/** The user's own groups of exact phrases: their figures and their editor. */
export function ThemesTab() {
  const { recipe, updateRecipe, updateRecipeWithUndo } = useSession();
  const themes = new Map(Object.entries(recipe.value.themes ?? {}));
  /** The recipe change that sets a theme's phrases. An empty list deletes the theme. */
  const withTheme = (name: string, phrases: string[]) => {
    const updated = new Map(themes);
    if (phrases.length > 0) updated.set(name, phrases);
    else updated.delete(name);
    return { themes: Object.fromEntries(updated) };
  };
  function addPhrases(getValue: GetFormValue) {
    const name = getValue("name");
    const phrases = [...(themes.get(name) ?? []), ...splitCommaList(getValue("phrases"))];
    updateRecipe(withTheme(name, [...new Set(phrases)]));
  }
  return (
    <>
      <ThemesPanel width="two-thirds" />
      <Panel title="Define themes" variant="third" subtitle="Use a name again to add to that theme">
        <div class="stack">
          <Form submitLabel="Add theme" onSubmit={addPhrases}>
            <TextField label="Name" name="name" placeholder="Delivery" />
            <TextField
              label="Phrases, with commas between"
              name="phrases"
              placeholder="shipping, arrived damaged, late"
            />
          </Form>
          {[...themes].map(([name, phrases]) => (
            <div key={name} class="chip-group row">
              <h3 class="truncate">{name}</h3>
              <IconButton
                icon="close"
                label={`Delete ${name}`}
                onClick={() => updateRecipeWithUndo(`Deleted “${name}”.`, withTheme(name, []))}
              />
              {phrases.map((phrase) => (
                <Chip
                  key={phrase}
                  label={phrase}
                  onRemove={() => updateRecipe(withTheme(name, toggleItem(phrases, phrase)))}
                />
              ))}
            </div>
          ))}
        </div>
      </Panel>
    </>
  );
}

/** Each theme's share, rating gap and trend. */
export function ThemesPanel({ width }: { width?: string }) {
  const { themes = {} } = useSession().recipe.value;
  const query = useSelectionQuery(["themes", themes], (bag, reading) =>
    bag.themes(themes, reading),
  );
  return (
    <Panel title="Themes" variant={width} help={HELP}>
      <QueryResult query={query} lines={4}>
        {(result) =>
          result.themes.length === 0 ? (
            <EmptyState title="No themes yet">
              A theme gathers the ways people say one thing, such as “late”, “slow shipping” and
              “never arrived”, and counts them together.
            </EmptyState>
          ) : (
            <PhraseTopicTable
              label="Themes"
              nameHeader="Theme"
              topics={result.themes}
              periods={result.timeline.periods}
            />
          )
        }
      </QueryResult>
    </Panel>
  );
}
