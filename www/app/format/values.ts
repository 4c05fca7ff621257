// Formatting of numbers and dates. The locale is the page's, English; dates are UTC, as in the engine.

type OptionalNumber = number | null | undefined;

function createNumberFormatter(options: Intl.NumberFormatOptions) {
  const { format } = new Intl.NumberFormat("en", options);
  return (value: OptionalNumber) =>
    value == null || Number.isNaN(value) ? "–" : format(value).replace("-", "−");
}

function createDateFormatter(options: Intl.DateTimeFormatOptions) {
  const { format } = new Intl.DateTimeFormat("en", { timeZone: "UTC", ...options });
  return (time: number | string) => format(new Date(time));
}

const fixDigits = (count: number) => ({
  minimumFractionDigits: count,
  maximumFractionDigits: count,
});

export const formatInteger = createNumberFormatter(fixDigits(0));
export const formatDecimal = createNumberFormatter(fixDigits(2));
export const formatNumber = createNumberFormatter({ maximumFractionDigits: 2 });
export const formatSigned = createNumberFormatter({ ...fixDigits(2), signDisplay: "exceptZero" });
export const formatCompact = createNumberFormatter({ notation: "compact" });
export const formatPercent = createNumberFormatter({ style: "percent", ...fixDigits(1) });
export const formatDay = createDateFormatter({ dateStyle: "medium" });
export const formatMonthDay = createDateFormatter({ month: "short", day: "numeric" });
export const formatMonth = createDateFormatter({ month: "short", year: "numeric" });
export const formatYear = createDateFormatter({ year: "numeric" });

const formatIntegerPercent = createNumberFormatter({ style: "percent" });
const formatSignedTenths = createNumberFormatter({ ...fixDigits(1), signDisplay: "exceptZero" });

/** An integer percentage that is 0% or 100% only if `share` is exactly that. */
export function formatRoundedPercent(share: number): string {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : formatIntegerPercent(share);
}

/** A difference between two shares, in percentage points. */
export const formatPoints = (change: OptionalNumber) =>
  formatSignedTenths(change == null ? change : 100 * change);

/** A formatter with at least two decimals, and enough to resolve a hundredth of `range`. */
export function createRangeFormatter(range: number) {
  const digitCount = range > 0 ? 2 - Math.floor(Math.log10(range)) : 2;
  return createNumberFormatter({ maximumFractionDigits: Math.min(Math.max(digitCount, 2), 12) });
}

/** `1 review`, `2,000 reviews`. */
export function formatCount(count: number, noun: string): string {
  return `${formatInteger(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A size in decimal units. */
export function formatBytes(bytes: number): string {
  if (bytes < 1e6) return `${formatInteger(Math.ceil(bytes / 1e3))} kB`;
  return bytes < 1e9 ? `${formatInteger(bytes / 1e6)} MB` : `${formatDecimal(bytes / 1e9)} GB`;
}

/** A duration, rounded up. */
export function formatDuration(seconds: number): string {
  return seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.ceil(seconds / 60)} min`;
}

/** Any value of a record, on one line. */
export function formatValue(value: unknown): string {
  if (value == null) return "";
  if (typeof value !== "object") return String(value);
  return JSON.stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part));
}

/** `text` with its first letter in upper case. */
export const capitalize = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
