import assert from "node:assert/strict";

/** Deep equality, but for the last digits of floats. */
export function assertClose(actual, expected, message) {
  assert.deepEqual(snapToExpected(actual, expected, false), expected, message);
}

/** The same, where the objects in `actual` may have more fields than those in `expected`. */
export function assertHas(actual, expected, message) {
  assert.deepEqual(snapToExpected(actual, expected, true), expected, message);
}

/** `actual` with the numbers of `expected` where they are close, and if `ignoresExtraKeys`, only its fields. */
function snapToExpected(actual, expected, ignoresExtraKeys) {
  if (typeof actual === "number" && typeof expected === "number") {
    // A p-value must be right however small it is, but a sum that cancels need not be 0 exactly.
    const tolerance = expected === 0 ? 1e-12 : 1e-9 * Math.abs(expected);
    return Math.abs(actual - expected) <= tolerance ? expected : actual;
  }
  if (typeof actual !== "object" || actual === null) return actual;
  const part = (key) => snapToExpected(actual[key], expected?.[key], ignoresExtraKeys);
  if (Array.isArray(actual)) return actual.map((_, index) => part(index));
  const keys = Object.keys((ignoresExtraKeys && expected) || actual);
  return Object.fromEntries(keys.map((key) => [key, part(key)]));
}
