import type { Selection } from "starfold";
import { DrillDownLink } from "../../components/drill-down.tsx";
import { Icon } from "../../components/icon.tsx";
import { type Column, Table } from "../../components/table.tsx";
import { useQuery } from "../../state/query.ts";
import { selectPhrase } from "../../state/selection.ts";
import { useSession } from "../../state/session.ts";
import { useIsStaticExport } from "../../state/static-export.ts";
import { findContentWords, useAddStopwords } from "./stopwords.ts";

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  /** The part of the selected reviews in which the phrases were counted. */
  within?: Selection;
  /** The columns after the phrase. False items are skipped. */
  columns: (Column<Row> | false)[];
}

const listWords = (phrases: string[]) => [...new Set(phrases.flatMap((text) => text.split(" ")))];

/** A table of phrases. Each links to its reviews, and its words can be made stopwords. */
export function PhraseTable<Row extends { phrase: string }>(props: Props<Row>) {
  const { label, rows, within, columns } = props;
  const { engine, reading } = useSession();
  const addStopwords = useAddStopwords();
  const words = listWords(rows.map(({ phrase }) => phrase));
  const { result: contentWords = [] } = useQuery(
    ["content words", words, reading.value],
    () => findContentWords(words, reading.value, engine),
    { isEnabled: !useIsStaticExport() },
  );
  const render = ({ phrase }: Row) => (
    <div class="phrase-cell">
      <DrillDownLink
        title={phrase}
        selection={selectPhrase(phrase, reading.value)}
        within={within}
      />
      <div class="stopword-buttons">
        {listWords([phrase])
          .filter((word) => contentWords.includes(word))
          .map((word) => (
            <button
              key={word}
              type="button"
              aria-label={`Ignore ${word}`}
              title={`Ignore “${word}” in all phrase lists`}
              onClick={() => addStopwords([word], { areContentWords: true })}
            >
              <Icon name="hide" />
              <span class="truncate">{word}</span>
            </button>
          ))}
      </div>
    </div>
  );
  const phraseColumn = { name: "Phrase", value: ({ phrase }: Row) => phrase, render };
  return <Table<Row> label={label} rows={rows} columns={[phraseColumn, ...columns]} />;
}
