// Validates and combines selections. The engine compiles them to filters.

import { type Source, withStep } from "../execution/source.ts";
import { Expr } from "../expr/expr.ts";
import type { Reading, Selection } from "../generated/types.ts";
import { TOPIC_FILTER } from "../topics/validators.ts";
import { invalidArgumentError, invalidOptionError } from "../validation/arguments.ts";
import {
  arrayOf,
  boolean,
  createValidator,
  integerUpTo,
  isoDate,
  objectOf,
  oneOf,
  recordOf,
  scalar,
  string,
  type Validator,
} from "../validation/validators.ts";
import { parseOptions, READING } from "./reading.ts";

/** The maximum nesting of `all` and `not`. */
const MAX_DEPTH = 32;

/** Pairs of keys that bound a range. */
const RANGES = [
  ["from", "to"],
  ["minLength", "maxLength"],
] as const;

/** A typed phrase, or a listed one with the text options of its ranking. */
export const PHRASE: Validator = (name, phrase) => {
  if (typeof phrase !== "object" || phrase === null) return string(name, phrase);
  const { phrasesIn: _, ...textOptions } = READING;
  objectOf({ phrase: string, ...textOptions })(name, phrase);
  string(`${name}.phrase`, (phrase as { phrase?: unknown }).phrase);
};

export const SELECTION = createSelectionValidator(MAX_DEPTH);

function createSelectionValidator(depth: number): Validator {
  const nested =
    depth > 0
      ? createSelectionValidator(depth - 1)
      : createValidator(`nested at most ${MAX_DEPTH} deep`, () => false);
  const validateKeys = objectOf<Selection>({
    ratings: arrayOf(scalar),
    sentiment: oneOf("negative", "neutral", "positive"),
    from: isoDate,
    to: isoDate,
    products: arrayOf(scalar),
    values: recordOf(arrayOf(scalar)),
    helpful: boolean,
    minLength: integerUpTo(),
    maxLength: integerUpTo(),
    search: string,
    phrases: arrayOf(PHRASE),
    andPhrases: arrayOf(arrayOf(PHRASE)),
    topics: arrayOf(TOPIC_FILTER),
    duplicates: oneOf("keep", "remove"),
    all: arrayOf(nested),
    not: nested,
  });
  return (name, selection) => {
    validateKeys(name, selection);
    const range = findReversedRange(selection as Selection);
    if (!range) return;
    const [min, max] = range.map((key) => (selection as Selection)[key]);
    const relation = range[0] === "from" ? "on or after" : "at least";
    throw invalidOptionError(`${name}.${range[1]}`, `${relation} ${range[0]} (${min})`, max);
  };
}

/** Validates the parameter `name`, and returns a copy that later mutation cannot affect. */
export function parseSelection(name: string, selection: Selection): Selection {
  SELECTION(name, selection);
  return structuredClone(selection);
}

/** Appends the step of the bag's method `method` to `source`, unless `selection` has no condition. */
export function applySelection(
  source: Source,
  method: "where" | "recordsWhere",
  selection: Selection,
  options: Reading,
): Source {
  if (selection instanceof Expr)
    throw invalidArgumentError(`${method} takes a selection. Use filter(expression).`);
  const parameters: [Selection, Reading] = [
    parseSelection("selection", selection),
    parseOptions(method, options),
  ];
  if (getConditions(selection).length === 0) return source;
  return withStep(
    source,
    method === "where" ? { where: parameters } : { recordsWhere: parameters },
  );
}

/**
 * The selection that equals chained `where` calls with each of `selections`. It never selects more
 * than the first. A selection's keys are merged into the top level where that has the same
 * meaning, and otherwise it becomes a member of `all`.
 */
export function intersectSelections(...selections: Selection[]): Selection {
  const parts = selections.flatMap((selection) => flatten(parseSelection("selection", selection)));
  const distinct = [...new Map(parts.map((part) => [JSON.stringify(part), part])).values()];
  let [merged = {}, ...others] = distinct;
  // Removing duplicates does not commute with the other conditions.
  let isOrderFree = merged.duplicates !== "remove";
  const all: Selection[] = [];
  for (const part of others) {
    const entries = Object.entries(part).filter(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(merged[key as keyof Selection]),
    );
    const union = { ...merged, ...part };
    isOrderFree &&= part.duplicates !== "remove";
    if (isOrderFree && entries.every(([key]) => !(key in merged)) && !findReversedRange(union))
      merged = union;
    else if (entries.length > 0) all.push(part);
  }
  return all.length > 0 ? { ...merged, all } : merged;
}

/** The conditions of `selection` and of each member of `all`, in order of application. */
function flatten({ all = [], ...selection }: Selection): Selection[] {
  const conditions = getConditions(selection);
  return [
    ...(conditions.length > 0 ? [Object.fromEntries(conditions)] : []),
    ...all.flatMap(flatten),
  ];
}

/** The entries of `selection`, without undefined values and empty lists or strings. */
function getConditions(selection: Selection): [string, unknown][] {
  return Object.entries(selection).filter(
    ([, value]) => value !== undefined && (value as { length?: number }).length !== 0,
  );
}

function findReversedRange(selection: Selection) {
  return RANGES.find(([minKey, maxKey]) => {
    const [min, max] = [selection[minKey], selection[maxKey]];
    return min !== undefined && max !== undefined && min > max;
  });
}
