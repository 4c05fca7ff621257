import { LANGUAGES, type Reading } from "starfold";
import { Chip, Form, type Option, Select, Switch, TextField } from "../../components/controls.tsx";
import { Icon } from "../../components/icon.tsx";
import { Popover } from "../../components/popover.tsx";
import { useSession } from "../../state/session.ts";
import { toggleItem } from "../../state/toggle-item.ts";
import { useAddStopwords } from "./stopwords.ts";

const TEXT_SOURCE_OPTIONS: Option<Reading["phrasesIn"]>[] = [
  [undefined, "The text"],
  ["title", "The title"],
  ["both", "Text and title"],
];

const LANGUAGE_NAMES = new Intl.DisplayNames("en", { type: "language" });
const LANGUAGE_OPTIONS = LANGUAGES.map(
  (code): Option<Reading["language"]> => [code, LANGUAGE_NAMES.of(code) ?? code],
).sort((a, b) => a[1].localeCompare(b[1]));

/** The text rules, the language and the stopwords of all phrase lists. */
export function TextSettings() {
  const { dataset, recipe, updateRecipe } = useSession();
  const addStopwords = useAddStopwords();
  const { textRules, language, phrasesIn, stopwords } = recipe.value;
  const ignored = stopwords?.add ?? [];
  const activeSettings = [
    textRules === "nltk" && "NLTK",
    language,
    ignored.length > 0 && `${ignored.length} ignored`,
  ].filter(Boolean);
  const trigger = (
    <>
      Text settings{" "}
      {activeSettings.length > 0 && <span class="caption">{activeSettings.join(", ")}</span>}
      <Icon name="down" />
    </>
  );
  return (
    <Popover trigger={trigger} label="Text settings">
      {() => (
        <div class="stack">
          <Select
            label="Language"
            options={[[undefined, "Detect in each review"], ...LANGUAGE_OPTIONS]}
            value={language}
            onChange={(language) => updateRecipe({ language })}
          />
          {dataset.source.fields.title && (
            <Select
              label="Take phrases from"
              options={TEXT_SOURCE_OPTIONS}
              value={phrasesIn === "text" ? undefined : phrasesIn}
              onChange={(phrasesIn) => updateRecipe({ phrasesIn })}
            />
          )}
          <Form
            submitLabel="Add"
            onSubmit={(getValue) =>
              addStopwords(
                getValue("words")
                  .toLowerCase()
                  .match(/[^\s,]+/g) ?? [],
              )
            }
          >
            <TextField label="Words to ignore (stopwords)" name="words" />
          </Form>
          {ignored.length > 0 && (
            <div class="row">
              {ignored.map((word) => (
                <Chip
                  key={word}
                  label={word}
                  onRemove={() =>
                    updateRecipe({ stopwords: { ...stopwords, add: toggleItem(ignored, word) } })
                  }
                />
              ))}
            </div>
          )}
          <Switch
            checked={textRules === "nltk"}
            onChange={(checked) => updateRecipe({ textRules: checked ? "nltk" : undefined })}
          >
            NLTK rules
          </Switch>
          <p class="caption">
            The standard rules keep “not” with its word and count “tastes like” and “tasted like” as
            one. NLTK rules do neither, and give what Dask and NLTK give.
          </p>
        </div>
      )}
    </Popover>
  );
}
