import { getReviewFile } from "../input/index.js";
import { DATABASES, runDatabaseSession } from "./databases.js";
import { median } from "./output.js";

/** Kaggle's names, which the generated CSV and JSON Lines have. */
export const FIELDS = {
  rating: "Score",
  text: "Text",
  user: "UserId",
  helpful: "HelpfulnessNumerator",
  votes: "HelpfulnessDenominator",
  product: "ProductId",
  time: "Time",
};

/** The roles that the databases' queries read. */
const QUERIED_ROLES = ["rating", "text", "user", "helpful", "votes"];

/** What a suite works with: the options, the browser, the input, and sessions shared by suites. */
export class Bench {
  #shared = new Map();

  /** `steps` are those that the chosen suites need of the databases' sessions. */
  constructor(options, browser, steps) {
    Object.assign(this, options, { browser, steps });
  }

  /** The results of `--runs` calls of `measure`, one after another. */
  async repeat(measure, runs = this.runs) {
    const results = [];
    while (results.length < runs) results.push(await measure());
    return results;
  }

  /** `--runs` cold runs of `task(files, argument)`. */
  runCold(paths, task, argument) {
    return this.repeat(() => this.browser.runCold([paths].flat(), task, argument));
  }

  /**
   * The same for each of `values` as the argument. The runs are interleaved, so that the machine's drift
   * stays out of their ratio.
   */
  async runColdInterleaved(path, task, values) {
    const rounds = await this.repeat(async () => {
      const round = [];
      for (const value of values) round.push(await this.browser.runCold([path], task, value));
      return round;
    });
    return values.map((_, index) => rounds.map((round) => round[index]));
  }

  /** The main input: `{ path, fields, isCsv }`. */
  getInput() {
    return this.memoize("input", async () => {
      if (!this.file)
        return { path: await getReviewFile(this.records, "csv"), fields: FIELDS, isCsv: true };
      const { fields, files } = await this.browser.runCold([this.file], async (inputFiles) => {
        const { open } = await importLibrary();
        return (await open(inputFiles)).source().compute();
      });
      const { format, delimiter, encoding } = files[0].options;
      const isCsv = format === "csv" && delimiter === "," && /utf-8/i.test(encoding);
      return { path: this.file, fields, isCsv: isCsv && this.file.endsWith(".csv") };
    });
  }

  /** `{ name, runs }` for each database that can read the main input. They load it once a run. */
  getDatabaseRuns() {
    return this.memoize("databases", async () => {
      const { path, fields, isCsv } = await this.getInput();
      if (this.onlyStarfold) return [];
      if (!isCsv || QUERIED_ROLES.some((role) => !fields[role])) {
        console.log(
          "  The databases only take a UTF-8 CSV with rating, text, user and vote columns.",
        );
        return [];
      }
      const sessions = [];
      for (const [id, name] of Object.entries(DATABASES)) {
        const steps = this.steps;
        const runs = await this.repeat(
          () => runDatabaseSession(this.browser, id, path, fields, steps),
          this.peerRuns,
        );
        sessions.push({ name, runs });
      }
      return sessions;
    });
  }

  /** The database with the lowest median of `getMilliseconds(run)`: `{ name, runs, ms }`. */
  async findFastestDatabase(getMilliseconds) {
    const all = await this.getDatabaseRuns();
    const timings = all.map((database) => ({
      ...database,
      ms: median(database.runs, getMilliseconds),
    }));
    return timings.sort((a, b) => a.ms - b.ms)[0];
  }

  /** The result of `create`, computed once for all suites under `name`. */
  memoize(name, create) {
    if (!this.#shared.has(name)) this.#shared.set(name, create());
    return this.#shared.get(name);
  }
}
