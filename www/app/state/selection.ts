// Labels, normalization and editing of selections.
import type { Label, Reading, Selection } from "starfold";
import { formatDay, formatInteger, formatValue } from "../format/values.ts";
import type { Dataset, Source } from "./dataset.ts";
import { formatRating } from "./ratings.ts";

type Phrase = NonNullable<Selection["phrases"]>[number];

/** One condition of a selection. */
export interface Condition {
  label: string;
  /** The selection without this condition. */
  remainder: Selection;
}

const TOPIC_SIDE_LABELS = { complaints: "Complaint", praise: "Praise", requests: "Request" };

/** The label of a field's value. */
export const formatGroupKey = (value: unknown) => formatValue(value) || "(empty)";

/** The conditions of `selection`, including those nested in `all`. */
export function listConditions(selection: Selection, dataset: Dataset): Condition[] {
  const { ratings, sentiment, from, to, products, helpful, minLength, maxLength } = selection;
  const { search, duplicates, phrases, not } = selection;
  const { values = {}, andPhrases = [], topics = [], all = [] } = selection;
  const conditions: Condition[] = [];
  const add = (label: string | false | undefined, removal: Selection) =>
    label && conditions.push({ label, remainder: updateSelection(selection, removal) });
  const formatProduct = (id: Label) => dataset.productNames.get(id) ?? formatGroupKey(id);
  const length = formatRange(minLength, maxLength, formatInteger);

  add(
    formatAnyOf(ratings, (rating) => formatRating(rating, dataset)),
    { ratings: undefined },
  );
  add(sentiment && `Only ${sentiment}`, { sentiment: undefined });
  add(formatRange(from, to, formatDay), { from: undefined, to: undefined });
  add(formatAnyOf(products, formatProduct), { products: undefined });
  for (const [field, allowed] of Object.entries(values)) {
    const label = allowed.length > 0 && `${field}: ${formatAnyOf(allowed, formatGroupKey)}`;
    add(label, { values: { ...values, [field]: [] } });
  }
  add(helpful !== undefined && (helpful ? "Found helpful" : "Not found helpful"), {
    helpful: undefined,
  });
  add(length && `${length} characters`, { minLength: undefined, maxLength: undefined });
  add(search && `Contains “${search}”`, { search: undefined });
  add(formatPhrases(phrases), { phrases: undefined });
  for (const [index, list] of andPhrases.entries()) {
    add(formatPhrases(list), { andPhrases: andPhrases.toSpliced(index, 1) });
  }
  for (const [index, { name, side }] of topics.entries()) {
    add(`${TOPIC_SIDE_LABELS[side]}: ${name}`, { topics: topics.toSpliced(index, 1) });
  }
  add(not && `Not (${describeSelection(not, dataset)})`, { not: undefined });
  for (const [index, member] of all.entries()) {
    for (const { label, remainder } of listConditions(member, dataset)) {
      add(label, { all: all.with(index, remainder) });
    }
  }
  add(duplicates === "remove" && "Without duplicates", { duplicates: undefined });
  return conditions;
}

/** The labels of all conditions of `selection`, on one line. */
export function describeSelection(selection: Selection, dataset: Dataset): string {
  return listConditions(selection, dataset)
    .map(({ label }) => label)
    .join(" · ");
}

/** Whether `selection` has no key. It must come from {@link updateSelection}. */
export const isEmptySelection = (selection: Selection) => Object.keys(selection).length === 0;

/** Applies `changes` and omits empty conditions, so that equal selections have equal JSON. */
export function updateSelection(selection: Selection, changes: Selection = {}): Selection {
  const merged = { ...selection, ...changes };
  return omitEmpty({
    ...merged,
    values: omitEmpty(merged.values ?? {}),
    all: merged.all?.filter((member) => !isEmptySelection(member)),
  });
}

function omitEmpty<T extends object>(object: T): T {
  const isEmpty = (value: unknown) =>
    value == null || value === "" || (typeof value === "object" && !Object.keys(value).length);
  return Object.fromEntries(Object.entries(object).filter(([, value]) => !isEmpty(value))) as T;
}

/** Applies `transform` to `selection` and to every selection nested in it. */
export function mapSelection(
  selection: Selection,
  transform: (part: Selection) => Selection,
): Selection {
  return updateSelection(transform(selection), {
    all: selection.all?.map((member) => mapSelection(member, transform)),
    not: selection.not && mapSelection(selection.not, transform),
  });
}

/** The paths that `values` conditions read, at any depth. */
export function listFilteredFields({ values = {}, all = [], not }: Selection): string[] {
  return [...Object.keys(values), ...[...all, ...(not ? [not] : [])].flatMap(listFilteredFields)];
}

const KEYS_BY_ROLE = {
  rating: ["ratings", "sentiment"],
  time: ["from", "to"],
  product: ["products"],
  helpful: ["helpful"],
  text: ["minLength", "maxLength", "search", "phrases", "andPhrases", "topics", "duplicates"],
} satisfies Partial<Record<keyof Source["fields"], (keyof Selection)[]>>;

/** Removes the conditions on fields other than `paths` and on roles that `dataset` lacks. */
export function pruneSelection(selection: Selection, paths: string[], dataset: Dataset): Selection {
  const unavailableKeys = Object.entries(KEYS_BY_ROLE).flatMap(([role, keys]) =>
    dataset.source.fields[role as keyof typeof KEYS_BY_ROLE] ? [] : keys,
  );
  return mapSelection(selection, (part) => ({
    ...part,
    ...Object.fromEntries(unavailableKeys.map((key) => [key, undefined])),
    values: Object.fromEntries(
      Object.entries(part.values ?? {}).filter(([path]) => paths.includes(path)),
    ),
  }));
}

/**
 * Within one selection, `products` and `values` apply before duplicates are removed, so adding one
 * could bring copies back. Nesting them makes every filter narrow the count that was shown for it.
 */
export function nestFilters(filters: Selection): Selection {
  const { duplicates, ...others } = filters;
  const needsNesting = duplicates === "remove" && (others.products || others.values);
  return needsNesting ? { duplicates, all: [others] } : filters;
}

/** The inverse of {@link nestFilters}. */
export function unnestFilters(selection: Selection): Selection {
  const { duplicates, all, ...others } = selection;
  const isNested = duplicates === "remove" && all?.length === 1 && isEmptySelection(others);
  return isNested ? { ...all[0], duplicates } : selection;
}

/** Selects a listed `phrase`. It carries its text rules, so later changes to them do not affect it. */
export function selectPhrase(phrase: string, reading: Reading): Selection {
  const { textRules, language, stopwords } = reading;
  const hasRules = textRules || language || stopwords;
  return { phrases: [hasRules ? { phrase, textRules, language, stopwords } : phrase] };
}

function formatPhrases(phrases: Phrase[] | undefined) {
  const quote = (entry: Phrase) => `“${typeof entry === "string" ? entry : entry.phrase}”`;
  return !!phrases?.length && `Mentions ${formatAnyOf(phrases, quote)}`;
}

function formatAnyOf<T>(items: T[] | undefined, format: (item: T) => string) {
  return items?.map(format).join(" or ");
}

function formatRange<T>(low: T | undefined, high: T | undefined, format: (bound: T) => string) {
  if (low === undefined) return high === undefined ? undefined : `Up to ${format(high)}`;
  return high === undefined ? `From ${format(low)}` : `${format(low)} – ${format(high)}`;
}
