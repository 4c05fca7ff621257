import type { PhraseRow, Selection } from "starfold";
import { type Option, Select } from "../../components/controls.tsx";
import { Panel } from "../../components/panel.tsx";
import { EmptyState, QueryResult } from "../../components/query-result.tsx";
import { meterColumn, numberColumn } from "../../components/table.tsx";
import { formatCount, formatInteger } from "../../format/values.ts";
import { useSelectionQuery } from "../../state/query.ts";
import { useControl, useSession } from "../../state/session.ts";
import { PhraseTable } from "./phrase-table.tsx";

const MEASURES = {
  reviews: {
    name: "Reviews",
    help: "How many reviews use each phrase. A review counts once, however often it says it.",
  },
  mentions: { name: "Mentions", help: "How often each phrase is used, repeats included." },
  collocation: {
    name: "Strength",
    help: "How much more often the words go together than chance would have it (Dunning’s log-likelihood). Set phrases and names rank high.",
  },
};

interface RankingOptions {
  k: number;
  words?: number;
  by?: keyof typeof MEASURES;
}

const LENGTH_OPTIONS = [1, 2, 3, 4].map(
  (words): Option<number> => [words, formatCount(words, "word")],
);
const SIZE_OPTIONS = [20, 50, 100].map((k): Option<number> => [k, `Top ${k}`]);
const MEASURE_OPTIONS = Object.entries(MEASURES).map(
  ([by, { name }]) => [by, name] as Option<RankingOptions["by"]>,
);

/** The phrase rankings and their controls. */
export function RankingsTab() {
  const [options, setOptions] = useControl<Required<RankingOptions>>("phrases.ranking", {
    k: 20,
    words: 2,
    by: "reviews",
  });
  const update = (changes: Partial<RankingOptions>) => setOptions({ ...options, ...changes });
  // Collocation needs at least two words.
  return (
    <>
      <div class="toolbar panel-controls">
        <Select
          label="Length"
          options={LENGTH_OPTIONS.filter(([words]) => words > 1 || options.by !== "collocation")}
          value={options.words}
          onChange={(words) => update({ words })}
        />
        <Select
          label="Rank by"
          options={MEASURE_OPTIONS.filter(([by]) => options.words > 1 || by !== "collocation")}
          value={options.by}
          onChange={(by) => update({ by })}
        />
        <Select
          label="Show"
          options={SIZE_OPTIONS}
          value={options.k}
          onChange={(k) => update({ k })}
        />
      </div>
      <RankingsBySentiment options={options} />
    </>
  );
}

/** The top phrases of all, negative and positive reviews. */
export function RankingsBySentiment({ options }: { options: RankingOptions }) {
  if (!useSession().dataset.source.fields.rating) {
    return <RankingPanel title="In all reviews" options={options} />;
  }
  return (
    <>
      <RankingPanel title="In all reviews" variant="third" options={options} />
      {(["negative", "positive"] as const).map((sentiment) => (
        <RankingPanel
          key={sentiment}
          title={`In ${sentiment} reviews`}
          variant={`third ${sentiment}`}
          within={{ sentiment }}
          options={options}
        />
      ))}
    </>
  );
}

interface Props {
  title: string;
  subtitle?: string;
  variant?: string;
  /** The part of the selected reviews in which to count. */
  within?: Selection;
  options: RankingOptions;
}

/** A panel of ranked phrases. */
export function RankingPanel({ within = {}, options, ...panelProps }: Props) {
  const { name, help } = MEASURES[options.by ?? "reviews"];
  const query = useSelectionQuery(["phrases", within, options], (bag, reading) =>
    bag.where(within, reading).phrases({ ...reading, ...options }),
  );
  const getScore = (row: PhraseRow) => row.score ?? row.mentions ?? row.reviews;
  return (
    <Panel {...panelProps} help={help}>
      <QueryResult query={query} lines={Math.min(20, options.k)}>
        {(rows) =>
          rows.length === 0 ? (
            <EmptyState title="No phrases">
              There are no such reviews, or they have too few words.
            </EmptyState>
          ) : (
            <PhraseTable<PhraseRow>
              label={panelProps.title}
              rows={rows}
              within={within}
              columns={[
                meterColumn(name, getScore, formatInteger, rows),
                name !== "Reviews" &&
                  numberColumn("Reviews", ({ reviews }) => reviews, formatInteger),
              ]}
            />
          )
        }
      </QueryResult>
    </Panel>
  );
}
