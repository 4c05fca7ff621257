import type { Period } from "starfold";
import { groupPeriods, sumReviews, sumSeries } from "./periods.ts";

const MAX_POINTS = 12;
const MIN_POINTS = 3;
const MIN_POINT_REVIEWS = 20;

const listPoints = (periods: Period[]) =>
  groupPeriods(periods, MAX_POINTS).filter((group) => sumReviews(group) >= MIN_POINT_REVIEWS);

/** Whether `periods` hold enough reviews for a {@link Sparkline}. */
export const canDrawSparkline = (periods: Period[]) => listPoints(periods).length >= MIN_POINTS;

/** The share of reviews that `series` counts, over time, scaled from zero to its own peak. */
export function Sparkline(props: { series: number[]; periods: Period[]; label: string }) {
  const { series, periods, label } = props;
  const shares = listPoints(periods).map(
    (group) => sumSeries(series, periods, group) / sumReviews(group),
  );
  const peak = Math.max(...shares);
  if (shares.length < MIN_POINTS || peak === 0) return null;
  const points = shares.map(
    (share, index) =>
      `${((64 * index) / (shares.length - 1)).toFixed(1)},${(19 - (18 * share) / peak).toFixed(1)}`,
  );
  return (
    <svg class="sparkline" viewBox="0 0 64 20" role="img" aria-label={label}>
      <polyline points={points.join(" ")} />
    </svg>
  );
}
