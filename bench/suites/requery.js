// New questions about a file that is loaded and has been asked for its phrases once.

import { formatDuration, median, printGoal, printTime } from "../lib/output.js";
import { checkPhrases } from "../lib/result-checks.js";

export const steps = ["requery"];

export async function run(bench) {
  const { path, fields } = await bench.getInput();
  const nltk = await bench.runCold(path, timePhraseQueries, fields);
  const analyses = await bench.runCold(path, timeAnalyses);

  for (const change of ["filter", "stopword"]) {
    const time = (run) => run[change].ms;
    const starfoldMs = printTime(`Starfold, phrases after a new ${change}`, nltk, time);
    for (const { name, runs } of await bench.getDatabaseRuns()) {
      printTime(
        name,
        runs,
        time,
        checkPhrases({ all: nltk[0][change].value }, runs[0][change].value),
      );
    }
    const faster = await bench.findFastestDatabase(time);
    if (faster)
      printGoal(`Phrases after a new ${change} against ${faster.name}`, faster.ms / starfoldMs, {
        atLeast: 40,
      });
  }

  // A thirtieth of the databases' phrase query is the unit that these are held to.
  const unit = (await bench.findFastestDatabase((run) => run.stopword.ms))?.ms / 30;
  for (const [name, allowed] of Object.entries({
    compare: 3,
    trends: 3,
    complaints: 3,
    context: 1,
  })) {
    const time = (run) => run[name];
    if (unit)
      printGoal(
        `Loaded file: ${name}`,
        median(analyses, time),
        { atMost: allowed * unit },
        formatDuration,
      );
    else printTime(`Starfold, ${name}`, analyses, time);
  }
}

async function timePhraseQueries(files, { rating, text }) {
  const { open, col } = await importLibrary();
  const reviews = await open(files);
  const options = { k: 20, textRules: "nltk" };
  await reviews.phrases(text, options).compute();
  return {
    filter: await measureTime(() =>
      reviews.filter(col(rating).gt(3)).phrases(text, options).compute(),
    ),
    stopword: await measureTime(() =>
      reviews.phrases(text, { ...options, stopwords: { add: ["like"] } }).compute(),
    ),
  };
}

async function timeAnalyses(files) {
  const reviews = await (await importLibrary()).open(files);
  const [{ phrase }] = (await reviews.report().compute()).phrases.all;
  const time = async (query) => (await measureTime(() => query.compute())).ms;
  return {
    compare: await time(reviews.compare()),
    trends: await time(reviews.trends()),
    complaints: await time(reviews.complaints()),
    context: await time(reviews.reviews({ phrases: [phrase] })),
  };
}
