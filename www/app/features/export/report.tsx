import { Brand } from "../../components/icon.tsx";
import { Panel } from "../../components/panel.tsx";
import { describeSource } from "../../format/source.ts";
import { formatStep } from "../../format/steps.ts";
import { formatCount, formatDay, formatInteger, formatValue } from "../../format/values.ts";
import { describeSentimentRanges } from "../../state/ratings.ts";
import { describeSelection } from "../../state/selection.ts";
import { useSession } from "../../state/session.ts";
import { GroupRanking } from "../groups/ranking.tsx";
import { OverviewView } from "../overview/index.tsx";
import { RankingsBySentiment } from "../phrases/rankings.tsx";
import { ThemesPanel } from "../phrases/themes.tsx";

const MAX_LISTED_FILES = 20;

/** The HTML report: the overview of the current selection, supporting tables and the settings. */
export function Report() {
  const { input, dataset, recipe, filters } = useSession();
  const { text, product, rating } = dataset.source.fields;
  return (
    <div class="starfold report">
      <main class="view page grid">
        <header class="stack">
          <Brand />
          <h1>{input.name}</h1>
          <p class="text-muted">
            {input.isSynthetic && "Synthetic sample. "}
            {dataset.source.partial && "Read only in part. "}
            {describeSelection(filters.value, dataset) || "All reviews"}. Made on{" "}
            {formatDay(Date.now())}.
          </p>
        </header>
        <OverviewView />
        {Object.keys(recipe.value.themes ?? {}).length > 0 && <ThemesPanel />}
        {product && rating && <GroupRanking field={product} />}
        {text && <RankingsBySentiment options={{ k: 10 }} />}
        <SettingsPanel />
      </main>
    </div>
  );
}

/** `key: value` for each entry of `object` that has a value. */
function formatEntries(object: object): string[] {
  return Object.entries(object)
    .filter(([, value]) => [value ?? []].flat().length > 0)
    .map(([key, value]) => `${key}: ${[value].flat().map(formatValue).join(", ")}`);
}

function SettingsPanel() {
  const { dataset, recipe, filters } = useSession();
  const { files, fields, scale, records, rejected, problems } = dataset.source;
  const { read, textRules, language, phrasesIn, definitions } = recipe.value;
  const { stopwords = {}, themes = {}, steps = [] } = recipe.value;
  const fileNames = files.slice(0, MAX_LISTED_FILES).map(({ name }) => name);
  if (files.length > MAX_LISTED_FILES) fileNames.push(`${files.length - MAX_LISTED_FILES} more`);
  const hiddenTopics = definitions?.topics.filter(({ hidden }) => hidden).map(({ name }) => name);
  const settings = {
    Files: [fileNames.join(", "), describeSource(dataset.source)],
    Records: [`${formatCount(records, "record")} kept`, `${formatInteger(rejected)} rejected`],
    Problems: problems.map(({ message, count }) => `${message} (${count})`),
    Fields: formatEntries(fields),
    "Rating scale": scale
      ? [`${scale.min} to ${scale.max}`, ...describeSentimentRanges(dataset)]
      : [],
    "Reading options": formatEntries({ ...read, fields: [], scale: [] }),
    Steps: steps.map(formatStep),
    Filters: [describeSelection(filters.value, dataset)],
    Topics: fields.text
      ? [
          definitions ? "From the recipe" : "Fitted to all reviews",
          ...formatEntries({ hidden: hiddenTopics }),
        ]
      : [],
    Text: formatEntries({
      rules: textRules ?? "default",
      language: language ?? "detected",
      "phrases from": phrasesIn ?? "text",
    }),
    "Stopword changes": formatEntries(stopwords),
    Themes: formatEntries(themes),
  };
  return (
    <Panel title="Settings">
      <dl class="settings">
        {Object.entries(settings).map(([name, values]) => (
          <div key={name}>
            <dt class="text-muted">{name}</dt>
            <dd>{values.join("; ") || "None"}</dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}
