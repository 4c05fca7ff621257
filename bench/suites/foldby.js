// Filter and foldby on a loaded file, by rating (5 keys) and by user (300,000 keys).

import { printGoal, printTime } from "../lib/output.js";
import { checkEqual } from "../lib/result-checks.js";

export const steps = ["foldby"];

export async function run(bench) {
  const { path, fields } = await bench.getInput();
  const starfoldRuns = await bench.runCold(path, timeQueries, fields);
  async function compare(name, time, check) {
    const starfoldMs = printTime(`Starfold, ${name}`, starfoldRuns, time);
    for (const peer of await bench.getDatabaseRuns())
      printTime(peer.name, peer.runs, time, check(peer));
    const faster = await bench.findFastestDatabase(time);
    if (faster)
      printGoal(`Foldby, ${name}, against ${faster.name}`, faster.ms / starfoldMs, { atLeast: 2 });
  }
  for (const keys of ["few", "many"]) {
    const rankings = (run) => [run[keys].value, ...run[`${keys} again`].value].map(withoutTies);
    const checkPeer = ({ runs }) => checkEqual(rankings(starfoldRuns[0]), rankings(runs[0]));
    await compare(`${keys} keys, first filter`, (run) => run[keys].ms, checkPeer);
    await compare(
      `${keys} keys, further filters, each`,
      (run) => run[`${keys} again`].ms / 5,
      checkPeer,
    );
  }
}

/** Groups of one size come in any order, and those of the last size are any of many. */
function withoutTies(groups) {
  const untied = groups.filter(({ n }) => n > groups.at(-1).n);
  return {
    sizes: groups.map(({ n }) => n),
    groups: Object.fromEntries(untied.map((group) => [group.key, group])),
  };
}

async function timeQueries(files, { rating, user, helpful, votes }) {
  const { open, col, count, it, mean } = await importLibrary();
  const reviews = await open(files);
  // As far as the databases have got: the file is loaded, and has been described.
  await reviews.report({ phrases: 0 }).compute();
  async function findLargestGroups(key, minVotes = 0) {
    const groups = reviews
      .filter(col(votes).gt(minVotes))
      .foldby(key, { n: count(), mean: mean(col(helpful)) });
    const top = await groups.topk(10, it.at(1).get("n")).compute();
    return top.map(([key, aggregates]) => ({ key, ...aggregates }));
  }
  async function runFurtherQueries(key) {
    const results = [];
    for (const minVotes of [1, 2, 3, 4, 5]) results.push(await findLargestGroups(key, minVotes));
    return results;
  }
  return {
    few: await measureTime(() => findLargestGroups(rating)),
    many: await measureTime(() => findLargestGroups(user)),
    "few again": await measureTime(() => runFurtherQueries(rating)),
    "many again": await measureTime(() => runFurtherQueries(user)),
  };
}
