// The report job: from a File to ratings, statistics and three phrase rankings, start included.
import { statSync } from "node:fs";
import { getReportRuns } from "../lib/analyze.js";
import { STAGES, sumReportTime } from "../lib/databases.js";
import {
  formatDuration,
  formatResident,
  formatSize,
  median,
  printGoal,
  printRow,
  printTime,
} from "../lib/output.js";
import { checkEqual, checkPhrases } from "../lib/result-checks.js";

export const steps = ["phrases"];

const GOALS = { "chdb-wasm": { nltk: 20, default: 16 }, "DuckDB-Wasm": { nltk: 32 } };

export async function run(bench) {
  const { path } = await bench.getInput();
  const nltk = await getReportRuns(bench, "nltk");
  const report = nltk[0].value;
  const starfoldMs = printTime("Starfold, nltk rules", nltk, undefined, formatResident(nltk));
  const defaultRuns = await getReportRuns(bench, "default");
  const defaultMs = printTime(
    "Starfold, default rules",
    defaultRuns,
    undefined,
    formatResident(defaultRuns),
  );

  const [one, two] = await bench.runColdInterleaved(path, timeLoadedReport, [1, 2]);
  const oneThreadMs = printTime(
    "Loaded file, one thread",
    one,
    undefined,
    checkEqual(one[0].value.phrases, report.phrases),
  );
  const twoThreadsMs = printTime("Loaded file, two threads", two);

  const peerTimes = [];
  for (const { name, runs } of await bench.getDatabaseRuns()) {
    const { statistics, phrases } = runs[0];
    const results = [
      checkEqual(report, statistics.value),
      checkPhrases(report.phrases, phrases.value),
    ];
    peerTimes.push([name, printTime(name, runs, sumReportTime, formatResident(runs), ...results)]);
    printRow(
      "",
      "",
      ...STAGES.map((stage) => `${stage} ${formatDuration(median(runs, (run) => run[stage].ms))}`),
    );
  }

  const times = { nltk: starfoldMs, default: defaultMs };
  for (const [name, peerMs] of peerTimes) {
    for (const [rules, atLeast] of Object.entries(GOALS[name])) {
      printGoal(`File to report, ${rules} rules, against ${name}`, peerMs / times[rules], {
        atLeast,
      });
    }
  }
  printGoal("Two threads against one, computation only", oneThreadMs / twoThreadsMs, {
    atLeast: 1.7,
  });
  const peak = median(two, (run) => run.peak);
  printGoal(
    "Allocator's high-water mark, file cached",
    peak,
    { atMost: 2 * statSync(path).size + 64e6 },
    formatSize,
  );
}

/** The report's time once the file is in memory, and the peak with it kept there. */
async function timeLoadedReport(files, threads) {
  const { open, memoryUse } = await importLibrary();
  const reviews = await open(files, { threads });
  await reviews.count().compute();
  const report = await measureTime(() => reviews.report({ textRules: "nltk" }).compute());
  return { ...report, peak: (await memoryUse()).peak };
}
