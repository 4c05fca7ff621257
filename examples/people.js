// From nested JSON Lines to a DataFrame, once with expressions and once with plain functions.
//   npm run build && node examples/people.js [people.jsonl]
import { col, open } from "starfold";

const people = await open(process.argv[2] ?? new URL("data/people.jsonl", import.meta.url));

// Expressions run in the engine, on every core.
const withExpressions = people
  .derive({ number_of_previous_jobs: col("employment").length() })
  .drop("employment")
  .select("id", "age", "number_of_previous_jobs");

// Functions run on this thread. Each gets its own copy of the record, and may change it.
function countJobs(person) {
  person.number_of_previous_jobs = person.employment.length;
  return person;
}
function dropKey(person, key) {
  delete person[key];
  return person;
}
function keepKeys(person, keys) {
  return Object.fromEntries(keys.map((key) => [key, person[key]]));
}
const withFunctions = people
  .map(countJobs)
  .map(dropKey, "employment")
  .map(keepKeys, ["id", "age", "number_of_previous_jobs"]);

for (const bag of [withExpressions, withFunctions]) {
  const frame = await bag.toDataFrame();
  console.log(JSON.stringify({ dtypes: frame.dtypes, head: frame.head().toRows() }));
}
await people.close();
