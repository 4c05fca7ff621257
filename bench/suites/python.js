// The report from Python, beside native Polars and DuckDB, and on two Dask workers.
import { existsSync, statSync } from "node:fs";
import { getReviewFile } from "../input/index.js";
import { FIELDS } from "../lib/bench.js";
import { stopwords } from "../lib/databases.js";
import { formatSize, printGoal, printRow, printTime } from "../lib/output.js";
import { ensurePeerEnvironment, installStarfold, runPythonJob, timeScript } from "../lib/python.js";
import { checkEqual, checkPhrases } from "../lib/result-checks.js";
import { projectPath } from "../lib/scripts.js";

/** It compiles the wheel, and the job on Dask and NLTK takes minutes. */
export const isSlow = true;

/** The report on Dask, NLTK and pandas. It is not part of the project. */
const REFERENCE_SCRIPT = projectPath("../shared/tools/chapter.py");

export async function run(bench) {
  const { path, fields } = await bench.getInput();
  const python = await ensurePeerEnvironment("peers");
  await installStarfold(python);
  const runJob = (engine, ...input) =>
    runPythonJob(
      python,
      "bench/python/report_job.py",
      engine,
      input[0],
      JSON.stringify(input[1]),
      JSON.stringify(stopwords),
    );
  const repeatJob = (engine, runCount) =>
    bench.repeat(() => runJob(engine, path, fields), runCount);

  const runs = await repeatJob("starfold");
  const starfoldMs = printTime("starfold.analyze, nltk rules", runs);
  const { ratings, phrases } = runs[0].value;
  const check = ({ value }) => [
    checkEqual(ratings, value.ratings),
    checkPhrases(phrases, value.phrases),
  ];
  const daskRuns = await repeatJob("dask");
  const daskMs = printTime("starfold.dask.analyze", daskRuns, undefined, ...check(daskRuns[0]));

  const smallPath = await getReviewFile(Math.ceil(bench.records / 5), "csv");
  printTransfer(smallPath, await runJob("dask", smallPath, FIELDS));
  printTransfer(path, daskRuns[0]);
  if (bench.onlyStarfold) return;

  const peerTimes = [];
  for (const engine of ["polars", "duckdb"]) {
    const peerRuns = await repeatJob(engine, bench.peerRuns);
    peerTimes.push(printTime(engine, peerRuns, undefined, ...check(peerRuns[0])));
  }
  printGoal("Python against the faster of Polars and DuckDB", Math.min(...peerTimes) / starfoldMs, {
    atLeast: 10,
  });
  if (!existsSync(REFERENCE_SCRIPT)) return;
  const reference = await timeScript(python, REFERENCE_SCRIPT, path);
  const referenceMs = printTime("Dask and NLTK", [reference], undefined, ...check(reference));
  printGoal("starfold.dask against Dask and NLTK", referenceMs / daskMs, { atLeast: 30 });
}

function printTransfer(path, { value: { partialBytes } }) {
  const { size } = statSync(path);
  const label = `Serialized partials for ${formatSize(size)}`;
  printRow(
    label,
    formatSize(partialBytes),
    `${formatSize((1e9 * partialBytes) / size)} for each GB read`,
  );
}
