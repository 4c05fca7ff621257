// From a file of each format to its counts by rating, with the engine already started.
import { statSync } from "node:fs";
import { getRecordCount } from "../input/formats.js";
import { getReviewFile } from "../input/index.js";
import {
  formatRatio,
  formatThroughput,
  median,
  printGoal,
  printRow,
  printTime,
} from "../lib/output.js";
import { checkEqual } from "../lib/result-checks.js";

const FORMATS = {
  csv: { peer: "uDSV", by: "csv" },
  txt: { peer: "A loop over lines", by: "snap", rating: "review/score" },
  jsonl: { peer: "JSON.parse", by: "jsonl", atLeast: 4 },
  "csv.gz": { peer: "DecompressionStream and uDSV", by: "gzip" },
  "csv.zst": {},
  zip: {},
  parquet: { peer: "hyparquet", by: "parquet", atLeast: 2, maxOverCsv: 1 },
  xlsx: { maxOverCsv: 3 },
};

export async function run(bench) {
  for (const [format, { peer, by, rating = "Score", atLeast, maxOverCsv }] of Object.entries(
    FORMATS,
  )) {
    const records = getRecordCount(format, bench.records);
    const [path, csv] = [await getReviewFile(records, format), await getReviewFile(records, "csv")];
    const asCsv = await bench.memoize(csv, () => bench.runCold(csv, countRatings, "Score"));
    const runs = format === "csv" ? asCsv : await bench.runCold(path, countRatings, rating);

    const speed =
      format === "csv"
        ? formatThroughput(statSync(csv).size, median(runs))
        : `${formatRatio(median(runs) / median(asCsv))} the time of the same as CSV`;
    const result = format !== "csv" && checkEqual(runs[0].value, asCsv[0].value);
    const starfoldMs = printTime(
      `Starfold, ${format}, ${records.toLocaleString("en")} reviews`,
      runs,
      undefined,
      speed,
      result,
    );
    if (maxOverCsv)
      printGoal(`${format} over the same as CSV`, starfoldMs / median(asCsv), {
        atMost: maxOverCsv,
      });
    if (!peer || bench.onlyStarfold) continue;

    const peerRuns = await bench.runCold(
      path,
      ([file], { by, rating }) => runInWorker(by, file, rating),
      {
        by,
        rating,
      },
    );
    const ratio =
      printTime(peer, peerRuns, undefined, checkEqual(runs[0].value, peerRuns[0].value)) /
      starfoldMs;
    if (atLeast) printGoal(`${format} to counts against ${peer}`, ratio, { atLeast });
    else printRow("", formatRatio(ratio));
  }
}

async function countRatings(files, rating) {
  const { open, preload, count } = await importLibrary();
  await preload();
  return measureTime(async () => {
    // The peers keep nothing either.
    const reviews = await open(files, { cache: false });
    const groups = await reviews.foldby(rating, { count: count() }).compute();
    return groups.map(([value, { count }]) => ({ value, count })).sort((a, b) => a.value - b.value);
  });
}
