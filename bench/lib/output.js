// Prints measurements and their goals.

const goals = [];

export function median(runs, value = (run) => run.ms) {
  const sorted = runs.map(value).sort((a, b) => a - b);
  return (sorted[sorted.length >> 1] + sorted[(sorted.length - 1) >> 1]) / 2;
}

export const formatDuration = (ms) =>
  ms < 1000 ? `${ms.toPrecision(3)} ms` : `${(ms / 1000).toFixed(2)} s`;
export const formatRatio = (ratio) => `${ratio.toFixed(ratio < 10 ? 2 : 1)}x`;
export const formatThroughput = (bytes, ms) => `${(bytes / 1000 / ms).toFixed(0)} MB/s`;

export function formatSize(bytes) {
  if (!Number.isFinite(bytes)) return "unknown";
  return bytes < 1e6
    ? `${(bytes / 1e3).toFixed(0)} KB`
    : `${(bytes / 1e6).toFixed(bytes < 1e8 ? 1 : 0)} MB`;
}

const formatRow = (label, value, notes) =>
  `  ${label.padEnd(58)}${value.padStart(10)}  ${notes.filter(Boolean).join(", ")}`.trimEnd();

export function printRow(label, value, ...notes) {
  console.log(formatRow(label, value, notes));
}

/** Prints the median time of `runs` with its range, and returns it. */
export function printTime(label, runs, getMilliseconds = (run) => run.ms, ...notes) {
  const all = runs.map(getMilliseconds);
  const range =
    all.length > 1 && `${formatDuration(Math.min(...all))} to ${formatDuration(Math.max(...all))}`;
  const medianMs = median(runs, getMilliseconds);
  printRow(label, formatDuration(medianMs), range, ...notes);
  return medianMs;
}

export const formatResident = (runs) =>
  `${formatSize(median(runs, (run) => run.resident))} resident`;

/** Prints `value` beside its goal, `{ atLeast }` or `{ atMost }`. */
export function printGoal(label, value, { atLeast, atMost }, format = formatRatio) {
  const isMet = atLeast === undefined ? value <= atMost : value >= atLeast;
  const bound = atLeast === undefined ? `at most ${format(atMost)}` : `at least ${format(atLeast)}`;
  goals.push(formatRow(label, format(value), [`${isMet ? "met   " : "MISSED"}  ${bound}`]));
  console.log(goals.at(-1));
}

export function printGoals() {
  if (goals.length > 0) console.log(["\nGoals", ...goals].join("\n"));
}
