// The cold time to a report on 1,000 reviews, which is mostly the time to start.
import { getReviewFile } from "../input/index.js";
import { timeAnalyze } from "../lib/analyze.js";
import { FIELDS } from "../lib/bench.js";
import { runDatabaseSession, sumReportTime } from "../lib/databases.js";
import { formatResident, printGoal, printTime } from "../lib/output.js";
import { checkEqual, checkPhrases } from "../lib/result-checks.js";

export async function run(bench) {
  const path = await getReviewFile(1000, "csv");
  const runs = await bench.runCold(path, timeAnalyze, { textRules: "nltk" });
  const starfoldMs = printTime("Starfold", runs, undefined, formatResident(runs));
  if (bench.onlyStarfold) return;
  const sessions = await bench.repeat(() =>
    runDatabaseSession(bench.browser, "duckdb", path, FIELDS, ["phrases"]),
  );
  const results = [
    checkEqual(runs[0].value, sessions[0].statistics.value),
    checkPhrases(runs[0].value.phrases, sessions[0].phrases.value),
  ];
  const peerMs = printTime(
    "DuckDB-Wasm",
    sessions,
    sumReportTime,
    formatResident(sessions),
    ...results,
  );
  printGoal("1,000 reviews, cold, against DuckDB-Wasm", peerMs / starfoldMs, { atLeast: 10 });
}
