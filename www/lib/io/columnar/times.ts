// Temporal values as ISO 8601 text at their stored precision, which a `Date` would truncate.

export const MS_PER_DAY = 86_400_000;

/** Formats a count of `ticks` since the epoch, of which there are 10 ** `digits` in a second. */
export function formatTimestamp(ticks: bigint, digits: number): string | null {
  const ticksPerSecond = 10n ** BigInt(digits);
  const fraction = ((ticks % ticksPerSecond) + ticksPerSecond) % ticksPerSecond;
  const iso = new Date(Number((ticks - fraction) / ticksPerSecond) * 1000).toJSON();
  const decimals = `.${String(fraction).padStart(digits, "0")}`.replace(/\.?0*$/, "");
  return iso?.replace(".000", decimals) ?? null;
}

export function formatDate(epochMs: number): string | null {
  return new Date(epochMs).toJSON()?.split("T")[0] ?? null;
}

export function formatInterval(months: number, days: number, seconds: number): string {
  return `P${months}M${days}DT${seconds}S`;
}
