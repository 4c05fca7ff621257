// topics() beside BERTopic on 20,000 reviews, and on the loaded main input beside analyze().
import { createHash } from "node:crypto";
import { open } from "../../dist/lib/index.js";
import { getGeneratedFile } from "../input/index.js";
import { getReportRuns } from "../lib/analyze.js";
import { printGoal, printTime } from "../lib/output.js";
import { ensurePeerEnvironment, runPythonJob } from "../lib/python.js";

/** BERTopic's packages take several gigabytes, and one run takes minutes. */
export const isSlow = true;

const SAMPLE_SIZE = 20_000;

export async function run(bench) {
  const { path, fields } = await bench.getInput();
  const analyzeMs = printTime("analyze(), cold", await getReportRuns(bench, "default"));
  const loadedMs = printTime("topics(), loaded file", await bench.runCold(path, timeLoadedTopics));
  printGoal("topics() on the loaded file, over analyze()", loadedMs / analyzeMs, { atMost: 1 });

  const samplePath = await writeSample(path);
  const runs = await bench.runCold(samplePath, timeColdTopics);
  const starfoldMs = printTime(
    "topics(), 20,000 reviews, cold",
    runs,
    undefined,
    `${runs[0].value} complaints`,
  );
  if (bench.onlyStarfold) return;
  const python = await ensurePeerEnvironment("bertopic");
  const runPeer = () =>
    runPythonJob(python, "bench/python/bertopic_job.py", samplePath, fields.text);
  const peerRuns = await bench.repeat(runPeer, bench.peerRuns);
  const peerMs = printTime("BERTopic", peerRuns, undefined, `${peerRuns[0].value} topics`);
  printGoal("topics() against BERTopic", peerMs / starfoldMs, { atLeast: 100 });
}

async function writeSample(path) {
  const bag = await open(path);
  const records = await bag.take(SAMPLE_SIZE);
  await bag.close();
  const digest = createHash("sha256").update(JSON.stringify(records)).digest("hex");
  return getGeneratedFile(`sample-${digest.slice(0, 12)}`, "jsonl", records);
}

function timeColdTopics(files) {
  return measureTime(async () => {
    const reviews = await (await importLibrary()).open(files);
    return (await reviews.topics().compute()).complaints.length;
  });
}

async function timeLoadedTopics(files) {
  const reviews = await (await importLibrary()).open(files);
  await reviews.report().compute();
  return measureTime(async () => (await reviews.topics().compute()).complaints.length);
}
