// A pipeline of plain JavaScript functions over JSON Lines, beside the loop that it replaces.
import { getReviewFile } from "../input/index.js";
import { FIELDS } from "../lib/bench.js";
import { printGoal, printTime } from "../lib/output.js";
import { checkEqual } from "../lib/result-checks.js";

export async function run(bench) {
  const path = await getReviewFile(bench.records, "jsonl");
  const runs = await bench.runCold(path, pipeline);
  const starfoldMs = printTime("Starfold", runs);
  if (bench.onlyStarfold) return;
  const loop = await bench.runCold(
    path,
    ([file], fields) => runInWorker("longReviews", file, fields),
    FIELDS,
  );
  const peerMs = printTime(
    "JSON.parse in a worker",
    loop,
    undefined,
    checkEqual(runs[0].value, loop[0].value),
  );
  printGoal("Plain functions against a JSON.parse loop", peerMs / starfoldMs, { atLeast: 1 });
}

async function pipeline(files) {
  const { open, preload } = await importLibrary();
  await preload();
  return measureTime(async () => {
    const counts = await (await open(files, { cache: false }))
      .filter((review) => review.Text.length > 200)
      .foldby((review) => review.Score, {
        initial: 0,
        binop: (n) => n + 1,
        combine: (a, b) => a + b,
      })
      .compute();
    return counts.map(([value, count]) => ({ value, count })).sort((a, b) => a.value - b.value);
  });
}
