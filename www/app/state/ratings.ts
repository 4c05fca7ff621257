// Labels and sentiment of a dataset's ratings, on any scale.
import type { Label, Selection } from "starfold";
import { formatNumber } from "../format/values.ts";
import type { Dataset, Source } from "./dataset.ts";

type Scale = NonNullable<Source["scale"]>;

/** From worst to best. Each is also a CSS class and a color variable. */
export const SENTIMENTS = ["negative", "neutral", "positive"] as const;

const MAX_LISTED_RATINGS = 11;

/** The name of the sentiment -1, 0 or 1. */
export const getSentimentName = (sentiment: number | null | undefined) =>
  SENTIMENTS[(sentiment ?? 0) + 1] ?? "neutral";

/** Whether there are few enough distinct ratings for a bar and a button each. */
export const hasFewRatings = ({ ratings }: Dataset) => ratings.length <= MAX_LISTED_RATINGS;

/** Whether `selection` allows both positive ratings and others. */
export function hasBothSides({ ratings, sentiment }: Selection, dataset: Dataset): boolean {
  const labels = ratings?.map(String) ?? [];
  const allowed = dataset.ratings.filter(
    ({ value }) => !labels.length || labels.includes(String(value)),
  );
  const sides = new Set(allowed.map((rating) => getSentimentName(rating.sentiment) === "positive"));
  return !sentiment && sides.size === 2;
}

/** `4★` for any spelling of four stars. A rating in words is unchanged. */
export function formatRating(rating: Label, { ratings, source }: Dataset): string {
  const score = ratings.find(({ value }) => value === rating)?.score;
  if (score == null || !/\d/.test(String(rating))) return String(rating);
  return formatNumber(score) + (source.scale?.max === 5 ? "★" : "");
}

/** A label such as `1★–2★ negative` for each sentiment that occurs. */
export function describeSentimentRanges(dataset: Dataset): string[] {
  return SENTIMENTS.flatMap((name) => {
    const ratings = dataset.ratings.filter(({ sentiment }) => getSentimentName(sentiment) === name);
    const bounds = [ratings[0], ratings.at(-1)].flatMap((bound) =>
      bound ? formatRating(bound.value, dataset) : [],
    );
    return bounds.length > 0 ? `${[...new Set(bounds)].join("–")} ${name}` : [];
  });
}

/** The highest negative rating and the lowest positive one. */
export interface Thresholds {
  negativeUpTo: number;
  positiveFrom: number;
}

const listScores = ({ ratings }: Dataset) => ratings.flatMap(({ score }) => score ?? []);

/** The inclusive thresholds of `scale`, whose own may both equal its neutral rating. */
export function getThresholds(dataset: Dataset, scale: Scale): Thresholds {
  const { min, max, negativeUpTo, positiveFrom } = scale;
  if (negativeUpTo < positiveFrom) return { negativeUpTo, positiveFrom };
  return {
    negativeUpTo: listScores(dataset).findLast((score) => score < positiveFrom) ?? min,
    positiveFrom: listScores(dataset).find((score) => score > negativeUpTo) ?? max,
  };
}

/** Sets the threshold `key`. If they would overlap, the other moves to the next rating. */
export function updateThreshold(
  dataset: Dataset,
  thresholds: Thresholds,
  key: keyof Thresholds,
  value: number,
) {
  const { negativeUpTo, positiveFrom }: Thresholds = { ...thresholds, [key]: value };
  if (negativeUpTo < positiveFrom) return { negativeUpTo, positiveFrom };
  return key === "negativeUpTo"
    ? { negativeUpTo, positiveFrom: listScores(dataset).find((score) => score > value) }
    : { negativeUpTo: listScores(dataset).findLast((score) => score < value), positiveFrom };
}
