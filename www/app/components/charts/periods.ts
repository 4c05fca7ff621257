// Labels and grouping of a timeline's periods.
import type { Period, PeriodUnit, Timeline } from "starfold";
import { formatDay, formatMonth, formatMonthDay, formatYear } from "../../format/values.ts";

const PERIOD_FORMATTERS: Record<PeriodUnit, (start: string) => string> = {
  day: formatDay,
  week: (start) => `Week of ${formatDay(start)}`,
  month: formatMonth,
  quarter: (start) => `Q${(Number(start.slice(5, 7)) + 2) / 3} ${formatYear(start)}`,
  year: formatYear,
};

const isShortUnit = (unit: PeriodUnit) => unit === "day" || unit === "week";

/** `Mar 2024`, `Q1 2024`. */
export const formatPeriod = (unit: PeriodUnit, { start }: Period) => PERIOD_FORMATTERS[unit](start);

/** A label that fits on an axis. */
export const formatPeriodTick = (unit: PeriodUnit, period: Period) =>
  isShortUnit(unit) ? formatMonthDay(period.start) : formatPeriod(unit, period);

/** The label and the selection of consecutive `periods`, of which there is at least one. */
export function describePeriods(unit: PeriodUnit, periods: Period[]) {
  const [first, last] = [periods[0], periods.at(-1)] as [Period, Period];
  const bounds = isShortUnit(unit)
    ? [formatDay(first.start), formatDay(last.end)]
    : [formatPeriod(unit, first), formatPeriod(unit, last)];
  return {
    label: [...new Set(bounds)].join(" – "),
    selection: { from: first.start, to: last.end },
  };
}

/** The total number of reviews in `groups`. */
export const sumReviews = (groups: { reviews: number }[]) =>
  groups.reduce((sum, { reviews }) => sum + reviews, 0);

/** The periods from the first to the last that has at least `minReviews` reviews. */
export function trimSparsePeriods(periods: Period[], minReviews: number): Period[] {
  const isDense = ({ reviews }: Period) => reviews >= minReviews;
  return periods.slice(Math.max(0, periods.findIndex(isDense)), periods.findLastIndex(isDense) + 1);
}

/** Joins neighbors into at most `maxGroups` groups. Sparse ends would show only noise, and are cut. */
export function groupPeriods(periods: Period[], maxGroups: number): Period[][] {
  const dense = trimSparsePeriods(periods, Math.max(...periods.map(({ reviews }) => reviews)) / 10);
  const groupSize = Math.ceil(dense.length / maxGroups);
  const groups = [];
  for (let end = dense.length; end > 0; end -= groupSize) {
    groups.unshift(dense.slice(Math.max(0, end - groupSize), end));
  }
  return groups;
}

/** The sum of `series`, which is parallel to `periods`, over the periods in `group`. */
export const sumSeries = (series: number[], periods: Period[], group: Period[]) =>
  group.reduce((sum, period) => sum + (series[periods.indexOf(period)] ?? 0), 0);

/** The next longer unit, if most reviews are in periods with fewer than `minReviews`. */
export function findCoarserUnit({ unit, periods }: Timeline, minReviews: number) {
  const units = Object.keys(PERIOD_FORMATTERS) as PeriodUnit[];
  const sparseCount = sumReviews(periods.filter(({ reviews }) => reviews < minReviews));
  return 2 * sparseCount > sumReviews(periods) ? units[units.indexOf(unit) + 1] : undefined;
}
