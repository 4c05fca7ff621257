import {
  type Bag,
  type Contrast,
  compute,
  intersectSelections,
  type Reading,
  type Selection,
} from "starfold";
import { Panel } from "../../components/panel.tsx";
import { EmptyState, QueryResult } from "../../components/query-result.tsx";
import { meterColumn, numberColumn } from "../../components/table.tsx";
import { formatCount, formatDecimal, formatPercent } from "../../format/values.ts";
import { listFieldPaths, useFields } from "../../state/fields.ts";
import { useSelectionQuery } from "../../state/query.ts";
import { isEmptySelection, pruneSelection } from "../../state/selection.ts";
import { useControl, useSession } from "../../state/session.ts";
import { ConditionChips, FilterPopover } from "../filters/index.tsx";
import { PhraseTable } from "./phrase-table.tsx";

const HELP = `The phrases that one side uses more than the other, by more than chance would explain,
  with the share of each side's reviews that use them. The order is by strength of evidence: the
  z-score of the log-odds, with a prior that damps rare phrases.`;

type Side = "a" | "b";
type Sides = Record<Side, Selection>;

const OTHER_SIDE = { a: "b", b: "a" } as const;
const PRESETS: Sides = { a: { sentiment: "negative" }, b: { sentiment: "positive" } };

/** Compares the phrases of two parts of the selection. */
export function ComparePanels() {
  const { dataset } = useSession();
  // A side that the user has not set shows its preset.
  const [chosen, setChosen] = useControl<Partial<Sides>>("compare.sides", {});
  const fields = useFields();
  const paths = listFieldPaths(fields.result ?? [], dataset);
  const getSelection = (side: Side) =>
    pruneSelection(chosen[side] ?? PRESETS[side], paths, dataset);
  const sides = { a: getSelection("a"), b: getSelection("b") };
  const query = useSelectionQuery(
    ["compare", sides],
    (bag, reading) => ({ compute: ({ signal }) => compareSides(bag, sides, reading, signal) }),
    { isEnabled: !fields.isPending },
  );

  /** Presets would turn a comparison of two products into one's worst against the other's best. */
  function setSide(side: Side, selection: Selection) {
    const { sentiment: _, ...others } = selection;
    const cleared = isEmptySelection(others) ? {} : { a: {}, b: {} };
    setChosen({ ...cleared, ...chosen, [side]: selection });
  }

  return (["a", "b"] as const).map((side) => {
    const [name, otherName] = [side.toUpperCase(), OTHER_SIDE[side].toUpperCase()];
    const filterProps = {
      selection: sides[side],
      baseSelection: chosen[side] ? sides[side] : {},
      isNested: true,
      onChange: (selection: Selection) => setSide(side, selection),
    };
    const hasSideA = !isEmptySelection(sides.a);
    const { comparison, overlap } = query.result ?? {};
    return (
      <Panel
        key={side}
        title={`Said more in ${name}`}
        help={HELP}
        variant={`half ${sides[side].sentiment ?? ""}`}
      >
        <div class="row panel-toolbar">
          <FilterPopover label={`Choose ${name}`} {...filterProps} />
          <ConditionChips {...filterProps} />
          {isEmptySelection(sides[side]) && (
            <span class="text-muted">
              {side === "a" ? "Nothing chosen" : "All that are not in A"}
            </span>
          )}
          {hasSideA && comparison && (
            <span class="caption align-end">{formatCount(comparison.reviews[side], "review")}</span>
          )}
        </div>
        {hasSideA && overlap && (
          <p class="caption panel-toolbar">
            The sides share {formatCount(overlap.reviews, "review")}, counted only in{" "}
            {overlap.countedIn.toUpperCase()}, the smaller side.
          </p>
        )}
        <QueryResult query={query} lines={14}>
          {({ comparison, disjoint }) => {
            if (!hasSideA) {
              return (
                <EmptyState title="Choose A">
                  Such as a product, or the reviews since a date.
                </EmptyState>
              );
            }
            if (!comparison.enoughData) {
              return <EmptyState title="Not enough data">One side has too few reviews.</EmptyState>;
            }
            if (comparison[side].length === 0) {
              return (
                <EmptyState title="Nothing stands out">Any difference could be chance.</EmptyState>
              );
            }
            const shareIn = (of: Side) => (row: Contrast) => row[of] / comparison.reviews[of];
            return (
              <PhraseTable<Contrast>
                label={`Said more in ${name}`}
                rows={comparison[side]}
                within={disjoint[side]}
                columns={[
                  meterColumn(`In ${name}`, shareIn(side), formatPercent, comparison[side]),
                  numberColumn(`In ${otherName}`, shareIn(OTHER_SIDE[side]), formatPercent),
                  numberColumn(
                    "Evidence",
                    ({ z }) => Math.abs(z),
                    formatDecimal,
                    "optional text-muted",
                  ),
                ]}
              />
            );
          }}
        </QueryResult>
      </Panel>
    );
  });
}

/** Makes the sides disjoint first, so that the figures and their review lists use the same selections. */
async function compareSides(bag: Bag, { a, b }: Sides, reading: Reading, signal?: AbortSignal) {
  const disjoint: Sides = { a, b: isEmptySelection(b) ? { not: a } : b };
  let overlap: { reviews: number; countedIn: Side } | undefined;
  if (!isEmptySelection(b)) {
    const countReviews = (selection: Selection) =>
      bag.where(selection, reading).perReview().count();
    const counts = await compute(
      { a: countReviews(a), b: countReviews(b), both: countReviews({ all: [a, b] }) },
      { signal },
    );
    if (counts.both > 0) {
      const countedIn = counts.a <= counts.b ? "a" : "b";
      const larger = OTHER_SIDE[countedIn];
      disjoint[larger] = intersectSelections(disjoint[larger], { not: disjoint[countedIn] });
      overlap = { reviews: counts.both, countedIn };
    }
  }
  const comparison = await bag.compare({ ...reading, ...disjoint }).compute({ signal });
  return { comparison, disjoint, overlap };
}
