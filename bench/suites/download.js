// What a page really fetches to analyse a CSV with the package, gzipped.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { getReviewFile } from "../input/index.js";
import { timeAnalyze } from "../lib/analyze.js";
import { FIELDS } from "../lib/bench.js";
import { runDatabaseSession } from "../lib/databases.js";
import { formatSize, printGoal, printRow } from "../lib/output.js";
import { projectPath } from "../lib/scripts.js";

const getGzipSize = (path) => gzipSync(readFileSync(projectPath(path)), { level: 9 }).length;
const listRequested = (directory, { requested }) =>
  [...new Set(requested)].filter((path) => path.startsWith(directory));
const sumGzipSizes = (paths) => paths.reduce((sum, path) => sum + getGzipSize(path), 0);

export async function run({ browser, onlyStarfold }) {
  const path = await getReviewFile(1000, "csv");
  const fetched = listRequested("dist/", await browser.runCold([path], timeAnalyze));
  for (const file of fetched) printRow(file, formatSize(getGzipSize(file)));
  if (!onlyStarfold) {
    const session = await runDatabaseSession(browser, "duckdb", path, FIELDS, []);
    printRow(
      "DuckDB-Wasm",
      formatSize(sumGzipSizes(listRequested("bench/node_modules/", session))),
    );
  }
  printGoal("Download, gzipped", sumGzipSizes(fetched), { atMost: 900e3 }, formatSize);
}
