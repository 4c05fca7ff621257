// Splits the selected reviews into segments: by product, by version or by period.
import {
  type Bag,
  count,
  first,
  it,
  type Label,
  role,
  type Selection,
  type Timeline,
} from "starfold";
import { describePeriods, groupPeriods, sumReviews } from "../../components/charts/periods.ts";
import type { Dataset } from "../../state/dataset.ts";
import { createFieldAccessor, toLabel } from "../../state/fields.ts";

/** A part of the selected reviews. */
export interface Segment {
  label: string;
  selection: Selection;
  reviews: number;
}

/** A value of a role, with its review count. */
export interface RoleGroup {
  key: Label;
  name: string | null;
  reviews: number;
}

const MAX_VERSIONS = 500;
/** The latest segment is extended until it has this many reviews, or this share of all. */
const MIN_LATEST_REVIEWS = 100;
const MIN_LATEST_SHARE = 0.1;

/** The `k` most frequent values of a role. */
export function listRoleGroups(bag: Bag, roleName: "product" | "version", k = MAX_VERSIONS) {
  const key = role(roleName);
  return bag
    .perReview()
    .filter(key.toText().length().gt(0))
    .foldby(key, { reviews: count(), name: first(role("productName")) })
    .topk(k, it.at(1).get("reviews"))
    .collect()
    .map((groups) =>
      groups.flatMap(([value, { reviews, name }]): RoleGroup[] => {
        const key = toLabel(value);
        return key == null ? [] : [{ key, reviews, name: roleName === "product" ? name : null }];
      }),
    );
}

/** `groups` from the oldest version to the newest. */
export function sortVersions(groups: RoleGroup[]): RoleGroup[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return groups.toSorted((a, b) => compare(String(a.key), String(b.key)));
}

/** The segment of consecutive `versions`. */
export function createVersionSegment(versions: RoleGroup[], dataset: Dataset): Segment {
  const keys = versions.map(({ key }) => key);
  const { setAllowed } = createFieldAccessor(dataset.source.fields.version ?? "", dataset);
  const label = [...new Set([keys[0], keys.at(-1)])].join(" – ");
  return { label, selection: setAllowed(keys), reviews: sumReviews(versions) };
}

/** At most `maxSegments` segments of consecutive periods, each with its periods. */
export function listPeriodSegments({ unit, periods }: Timeline, maxSegments: number) {
  return groupPeriods(periods, maxSegments)
    .map((group) => ({ ...describePeriods(unit, group), reviews: sumReviews(group), group }))
    .filter(({ reviews }) => reviews > 0);
}

/**
 * The latest `groups` and those just before them. Each side takes whole groups until it has enough
 * reviews to compare, and the earlier side is at least as long.
 */
export function splitLatest<T extends { reviews: number }>(groups: T[]): [T[], T[]] | undefined {
  const total = sumReviews(groups);
  const minReviews = Math.min(Math.max(MIN_LATEST_REVIEWS, MIN_LATEST_SHARE * total), total / 3);
  const findStart = (end: number, minLength: number, minStart: number) => {
    let start = Math.max(end - minLength, minStart);
    while (start > minStart && sumReviews(groups.slice(start, end)) < minReviews) start--;
    return start;
  };
  if (groups.length < 2) return undefined;
  const boundary = findStart(groups.length, 1, 1);
  const start = findStart(boundary, groups.length - boundary, 0);
  return [groups.slice(start, boundary), groups.slice(boundary)];
}
