import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { projectPath } from "../../lib/scripts.js";
import { READS, timeRead } from "./formats.js";

const NO_PHRASES = ["--phrases", "0"];
const ANALYSES =
  "topics complaints compare timeline trends ranking helpfulness duplicates all".split(" ");

/** The flags of each feature. */
const FLAGS = {
  report: [],
  "report as JSON": ["--json"],
  ...Object.fromEntries(
    ANALYSES.map((name) => [`include ${name}`, [...NO_PHRASES, "--include", name]]),
  ),
};

/** From the start of the process to its end. */
async function timeCommand(...args) {
  const start = performance.now();
  await promisify(execFile)(process.execPath, [projectPath("dist/lib/cli.js"), ...args]);
  return performance.now() - start;
}

export const command = {
  names: [...Object.keys(FLAGS), ...READS],
  async time(names, { path, records }) {
    const times = {};
    for (const name of names) {
      times[name] = await (READS.includes(name)
        ? timeRead(name, records, (path) => timeCommand(path, ...NO_PHRASES))
        : timeCommand(path, ...FLAGS[name]));
    }
    return times;
  },
};
