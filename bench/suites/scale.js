// Files far larger than a 1 GiB budget, in Chromium and in Node. They take 8 GB of disk.
import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { promisify } from "node:util";
import { getReviewFile } from "../input/index.js";
import { timeAnalyze } from "../lib/analyze.js";
import { formatResident, formatSize, median, printGoal, printTime } from "../lib/output.js";
import { checkEqual } from "../lib/result-checks.js";
import { projectPath } from "../lib/scripts.js";

export const isSlow = true;

export async function run(bench) {
  const hosts = {
    Chromium: (path, options) => bench.browser.runCold([path], timeAnalyze, options),
    Node: inNode,
  };
  const results = new Map();

  async function measure(host, multiple, options) {
    const records = bench.records * multiple;
    const path = await getReviewFile(records, "csv");
    const runs = await bench.repeat(() => hosts[host](path, options));
    // Every host and budget must give the first one's report.
    const job = `${records} ${options.textRules}`;
    if (!results.has(job)) results.set(job, { ...runs[0].value, records });
    const { files, ...expected } = results.get(job);
    const label = `${host}, ${options.textRules} rules, ${formatSize(statSync(path).size)}, budget ${options.memoryBudget / 2 ** 20} MiB`;
    const allocated = `${formatSize(median(runs, (run) => run.peak))} allocated`;
    return printTime(
      label,
      runs,
      undefined,
      formatResident(runs),
      allocated,
      checkEqual(runs[0].value, expected),
    );
  }

  for (const host of Object.keys(hosts)) {
    for (const textRules of ["nltk", "default"]) {
      const options = { textRules, memoryBudget: 2 ** 30 };
      const baseline = await measure(host, 1, options);
      await measure(host, 1, { ...options, memoryBudget: 2 ** 27 });
      const tenfold = await measure(host, 10, options);
      await measure(host, 15, options);
      printGoal(`${host}, ${textRules} rules: ten times the file`, tenfold / baseline, {
        atMost: 15,
      });
    }
  }
}

async function inNode(path, options) {
  const args = [projectPath("bench/lib/in-node.js"), path, JSON.stringify(options)];
  return JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
}
