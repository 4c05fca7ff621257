// Every feature through each interface, ranked by its time over that of loading the CSV.
import { getReviewFile } from "../../input/index.js";
import { FIELDS } from "../../lib/bench.js";
import { formatDuration, formatRatio, median, printRow, printTime } from "../../lib/output.js";
import { app } from "./app.js";
import { command } from "./command.js";
import { inChromium, inNode, loadInChromium } from "./package.js";

export const isSlow = true;

/** Each has the `names` of its features, and `time(names, input, browser)` for a time by name. */
const INTERFACES = { Chromium: inChromium, Node: inNode, Command: command, App: app };

const SMALL_RECORD_COUNT = 1000;

export async function run(bench) {
  const { browser, records } = bench;
  const main = { ...(await bench.getInput()), records };
  const small = {
    path: await getReviewFile(SMALL_RECORD_COUNT, "csv"),
    fields: FIELDS,
    records: SMALL_RECORD_COUNT,
  };
  const loads = await bench.repeat(() => loadInChromium(main.path, browser));
  const load = printTime("Loading the CSV in Chromium", loads, (ms) => ms);

  const rows = [];
  for (const [title, { names: all, time }] of Object.entries(INTERFACES)) {
    const label = (name) => `${title}: ${name}`;
    const names = all.filter((name) => bench.match.test(label(name)));
    if (names.length === 0) continue;
    const few = await bench.repeat(() => time(names, small, browser));
    const many = await bench.repeat(() => time(names, main, browser));
    for (const name of names) {
      const [ms, smallMs] = [many, few].map((runs) => median(runs, (run) => run[name]));
      rows.push({ label: label(name), ms, smallMs });
    }
  }
  for (const { label, ms, smallMs } of rows.sort((a, b) => b.ms - a.ms)) {
    printRow(
      label,
      formatDuration(ms),
      `${formatRatio(ms / load)} the load`,
      `${formatDuration(smallMs)} on 1,000`,
    );
  }
}
