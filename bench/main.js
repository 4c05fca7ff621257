import { statSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { DEFAULT_RECORD_COUNT } from "./input/reviews.js";
import { Bench } from "./lib/bench.js";
import { startBrowser } from "./lib/browser.js";
import { bundleDuckDb } from "./lib/databases.js";
import { formatSize, printGoals } from "./lib/output.js";
import { suites } from "./suites/index.js";

const slowSuites = Object.keys(suites).filter((name) => suites[name].isSlow);

const USAGE = `npm run bench -- [SUITE...] [OPTION...]

Suites: ${Object.keys(suites).join(", ")}. The default is all but ${slowSuites.join(" and ")}.

  --runs N         cold runs to take the median of (3)
  --peer-runs N    the same for the databases, which take a minute a run (as --runs)
  --records N      reviews to generate (${DEFAULT_RECORD_COUNT})
  --file PATH      use this file as the main input; other formats are still generated
  --match PATTERN  time only the features that match, such as "Node: (join|groupby)"
  --only-starfold  leave out the peers`;

function exitWithUsage(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  const text = { type: "string" };
  const flag = { type: "boolean" };
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      runs: text,
      "peer-runs": text,
      records: text,
      file: text,
      match: text,
      "only-starfold": flag,
      help: flag,
    },
  });
  function parseCount(name, defaultValue) {
    const number = Number(values[name] ?? defaultValue);
    if (Number.isInteger(number) && number > 0) return number;
    throw new Error(`--${name} must be a positive integer.`);
  }
  const unknown = positionals.find((name) => !Object.hasOwn(suites, name));
  if (unknown) throw new Error(`There is no suite "${unknown}".`);
  // npm runs its scripts in the project directory, and says here where it was called from.
  const file = values.file && resolve(process.env.INIT_CWD ?? "", values.file);
  if (file && !statSync(file).isFile()) throw new Error(`${file} is not a file.`);
  return {
    help: values.help,
    names:
      positionals.length > 0
        ? positionals
        : Object.keys(suites).filter((name) => !slowSuites.includes(name)),
    runs: parseCount("runs", 3),
    peerRuns: parseCount("peer-runs", values.runs ?? 3),
    records: parseCount("records", DEFAULT_RECORD_COUNT),
    file,
    match: new RegExp(values.match ?? ""),
    onlyStarfold: values["only-starfold"],
  };
}

async function runSuites({ names, ...options }) {
  bundleDuckDb();
  const browser = await startBrowser();
  const bench = new Bench(
    options,
    browser,
    names.flatMap((name) => suites[name].steps ?? []),
  );
  try {
    const { path } = await bench.getInput();
    console.log(
      `Chromium ${browser.version}, Node ${process.version}, ${availableParallelism()} x ${cpus()[0].model}`,
    );
    console.log(
      `${path}, ${formatSize(statSync(path).size)}; medians of ${options.runs}, of the databases ${options.peerRuns}`,
    );
    for (const name of names) {
      console.log(`\n${name}`);
      await suites[name].run(bench).catch((error) => {
        console.log(`  FAILED: ${error.message}`);
        process.exitCode = 1;
      });
    }
    printGoals();
  } finally {
    await browser.close();
  }
}

const options = await Promise.resolve()
  .then(readOptions)
  .catch((error) => exitWithUsage(error.message));
if (options.help) console.log(USAGE);
else await runSuites(options);
