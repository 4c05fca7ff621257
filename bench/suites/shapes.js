// The report on shapes of input that nothing was tuned to, beside the baseline shape's throughput.
import { statSync } from "node:fs";
import { getGeneratedFile, getReviewFile } from "../input/index.js";
import { chinese, russian } from "../input/languages.js";
import { generateReviews } from "../input/reviews.js";
import { formatRatio, formatThroughput, median, printGoal, printTime } from "../lib/output.js";
import { checkEqual } from "../lib/result-checks.js";

function* mapRecords(records, reshape) {
  for (const record of records) yield reshape(record);
}

const addColumns = (review) => ({
  ...review,
  ...Object.fromEntries(
    Array.from({ length: 190 }, (_, n) => [`answer_${n}`, (review.Id * (n + 7)) % 1000]),
  ),
});

const addIds = (review) => ({
  ...review,
  Text: `${[1, 2, 3, 4].map((n) => `ref${(1e9 + 4 * review.Id + n).toString(36)}${n}`).join(" ")} ${review.Text}`,
});

const addNesting = (review) => ({
  ...review,
  context: Array.from({ length: 20 }).reduce(
    (inner, _, level) => ({ level, inner: [inner] }),
    null,
  ),
});

/** `count` scales each to about the bytes of the baseline shape. */
const SHAPES = {
  baseline: { count: 1 },
  "very short reviews": { count: 4, records: (n) => generateReviews(n, { words: 3 }) },
  "very long reviews": { count: 0.002, records: (n) => generateReviews(n, { words: 40_000 }) },
  Russian: { count: 0.6, records: (n) => generateReviews(n, { language: russian }) },
  Chinese: { count: 1, atMost: 2, records: (n) => generateReviews(n, { language: chinese }) },
  "unique ids": { count: 1, atMost: 2, records: (n) => mapRecords(generateReviews(n), addIds) },
  "200 columns": { count: 0.4, records: (n) => mapRecords(generateReviews(n), addColumns) },
  "40 levels of nesting": {
    count: 0.45,
    format: "jsonl",
    records: (n) => mapRecords(generateReviews(n), addNesting),
  },
};

export async function run(bench) {
  // A fifth of the main input shows a disproportion just as well.
  const base = Math.ceil(bench.records / 5);
  let baseline;
  async function measure(name, paths, records, { task = timeReport, atMost } = {}) {
    const runs = await bench.runCold(paths, task);
    const bytes = paths.reduce((sum, path) => sum + statSync(path).size, 0);
    const cost = median(runs) / bytes;
    baseline ??= cost;
    const notes = [
      formatThroughput(bytes, median(runs)),
      `${formatRatio(cost / baseline)} the baseline time per byte`,
    ];
    printTime(name, runs, undefined, ...notes, checkEqual(runs[0].value, records));
    if (atMost) printGoal(`${name}, time per byte over the baseline`, cost / baseline, { atMost });
  }

  for (const [name, { count, format = "csv", records, atMost }] of Object.entries(SHAPES)) {
    const n = Math.ceil(base * count);
    const path = await (records
      ? getGeneratedFile(`${name.replaceAll(" ", "-")}-${n}`, format, records(n))
      : getReviewFile(n, format));
    await measure(name, [path], n, { atMost });
  }

  const keys = Math.min(1e6, base * 10);
  await measure(
    `${keys.toLocaleString("en")} distinct keys`,
    [await getGeneratedFile(`keys-${keys}`, "csv", generateUniqueKeys(keys))],
    keys,
    { task: countKeys },
  );

  const recordsPerFile = Math.ceil(base / 1000);
  await measure(
    "1,000 small files",
    await getSmallFiles(1000, recordsPerFile),
    1000 * recordsPerFile,
    { atMost: 1.5 },
  );
}

function generateUniqueKeys(count) {
  return mapRecords(generateReviews(count, { words: 1 }), (review) => ({
    ...review,
    UserId: `${review.UserId}${review.Id}`,
  }));
}

async function getSmallFiles(count, recordsPerFile) {
  const all = generateReviews(count * recordsPerFile);
  const paths = [];
  while (paths.length < count) {
    const part = Array.from({ length: recordsPerFile }, () => all.next().value);
    paths.push(await getGeneratedFile(`part-${recordsPerFile}-${paths.length}`, "csv", part));
  }
  return paths;
}

async function timeReport(files) {
  const { analyze, preload } = await importLibrary();
  await preload();
  return measureTime(async () => (await analyze(files)).records);
}

async function countKeys(files) {
  const { open, preload, count } = await importLibrary();
  await preload();
  return measureTime(async () =>
    (await open(files)).foldby("UserId", { n: count() }).count().compute(),
  );
}
