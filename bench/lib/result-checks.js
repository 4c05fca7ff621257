// Compares results with those of peers. A difference fails the whole command.

/** A database's tokeniser is a shortcut that splits some text differently. */
const PHRASE_TOLERANCE = 0.02;

function findDifferences(actual, expected, path = "") {
  if (typeof expected === "object" && expected !== null) {
    if (Array.isArray(expected) && actual?.length !== expected.length)
      return [`${path}: lengths differ`];
    return Object.keys(expected).flatMap((key) =>
      findDifferences(actual?.[key], expected[key], `${path}.${key}`),
    );
  }
  const areNumbers = typeof actual === "number" && typeof expected === "number";
  const isClose = areNumbers && Math.abs(actual - expected) <= 1e-9 * Math.abs(expected);
  return actual === expected || isClose ? [] : [`${path}: ${actual} against ${expected}`];
}

function summarizeFaults(faults, successMessage) {
  if (faults.length === 0) return successMessage;
  process.exitCode = 1;
  return `ANSWERS DIFFER (${faults.slice(0, 3).join("; ")})`;
}

/** A note on whether `actual` has all that `expected` has: counts exactly, floats to nine digits. */
export function checkEqual(actual, expected) {
  return summarizeFaults(findDifferences(actual, expected), "same answer");
}

/**
 * The same for rankings by name. Counts must be near at each rank and for each phrase. One that
 * only one side lists must be near the other's last, so only near ties can swap or drop out.
 */
export function checkPhrases(actual, expected) {
  const faults = [];
  let maxRelativeError = 0;
  function compare(label, one, other) {
    const gap = Math.abs(one - other);
    if (gap <= Math.max(2, PHRASE_TOLERANCE * other))
      maxRelativeError = Math.max(maxRelativeError, gap / other);
    else faults.push(`${label}: ${one} against ${other}`);
  }
  const getCount = (list, phrase) =>
    (list.find((ranked) => ranked.phrase === phrase) ?? list.at(-1))?.reviews;
  for (const [name, list] of Object.entries(expected)) {
    if (list.length === 0) faults.push(`${name}: no phrases`);
    for (const [index, { reviews }] of list.entries())
      compare(`${name}, rank ${index + 1}`, actual[name][index]?.reviews, reviews);
    for (const { phrase } of [...list, ...actual[name]])
      compare(`${name}, "${phrase}"`, getCount(actual[name], phrase), getCount(list, phrase));
  }
  return summarizeFaults(
    faults,
    maxRelativeError === 0
      ? "same phrases"
      : `phrases within ${(100 * maxRelativeError).toFixed(1)}%`,
  );
}
