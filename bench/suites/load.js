// Load, foldby and describe, with no phrases and the engine already started.

import { formatResident, printGoal, printTime } from "../lib/output.js";
import { checkEqual } from "../lib/result-checks.js";

export async function run(bench) {
  const runs = await bench.runCold((await bench.getInput()).path, async (files) => {
    const { open, preload } = await importLibrary();
    await preload();
    return measureTime(async () => (await open(files)).report({ phrases: 0 }).compute());
  });
  const starfoldMs = printTime("Starfold", runs, undefined, formatResident(runs));

  const time = ({ load, statistics }) => load.ms + statistics.ms;
  for (const database of await bench.getDatabaseRuns()) {
    printTime(
      database.name,
      database.runs,
      time,
      checkEqual(runs[0].value, database.runs[0].statistics.value),
    );
  }
  const faster = await bench.findFastestDatabase(time);
  if (faster)
    printGoal(`Load, foldby and describe against ${faster.name}`, faster.ms / starfoldMs, {
      atLeast: 5,
    });
}
