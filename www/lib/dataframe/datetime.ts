// JSON has no date type, so a date travels as ISO 8601 text, and is recognized by that form.

const UTC_TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,3})?Z$/;

/**
 * The milliseconds since 1970 of a `Date`, or of a UTC timestamp as `Date` serializes it.
 * Undefined for any other value.
 */
export function toTimestamp(value: unknown): number | undefined {
  if (value instanceof Date) return value.getTime();
  if (typeof value !== "string" || !UTC_TIMESTAMP.test(value)) return undefined;
  const date = new Date(value);
  // The parser rolls 30 February over into March.
  return date.getUTCDate() === Number(value.slice(8, 10)) ? date.getTime() : undefined;
}
