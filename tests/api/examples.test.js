// The examples run, and print what can be computed from their small files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose } from "../support/approximate.js";
import { projectPath } from "../support/files.js";
import { execute } from "../support/node.js";

async function linesOf(example) {
  const { status, stdout, stderr } = await execute(process.execPath, [projectPath(example)]);
  assert.equal(status, 0, stderr);
  return stdout.trim().split("\n");
}

test("the people example gives one frame both ways", async () => {
  const [ages, jobs] = [
    [34, 22, 51, null, 45],
    [2, 0, 3, 1, 2],
  ];
  const expected = {
    dtypes: { id: "string", age: "float64", number_of_previous_jobs: "int32" },
    head: ages.map((age, at) => ({ id: `00${at + 1}`, age, number_of_previous_jobs: jobs[at] })),
  };
  const frames = (await linesOf("examples/people.js")).map((line) => JSON.parse(line));
  assert.deepEqual(frames, [expected, expected]);
});

test("the reviews example counts, describes and ranks", async () => {
  const steps = (await linesOf("examples/reviews.js")).map((line) => line.split(/: (.*)/));
  const shown = Object.fromEntries(steps.map(([step, json]) => [step, JSON.parse(json)]));
  assert.equal(shown.first[0].sentiment, "positive");
  assertClose([shown.helpfulLength, shown.otherLength], [398 / 5, 157 / 5]);
  assert.deepEqual(shown.stars, [
    [1, 2],
    [2, 2],
    [3, 1],
    [4, 2],
    [5, 3],
  ]);
  assertClose([shown.summary.mean, shown.summary["50%"]], [3.2, 3.5]);
  assert.deepEqual(shown.bigrams, [
    ["green tea", 5],
    ["bitter aftertaste", 3],
    ["fair price", 3],
  ]);
  assert.deepEqual(shown["without names"].at(-1), ["great taste", 3]);
  const negative = [
    ["bitter aftertaste", 3],
    ["customer service", 2],
    ["waste money", 2],
  ];
  assert.deepEqual(shown.negative, negative);
  assert.deepEqual(
    shown["negative, the short way"].map(({ phrase, reviews }) => [phrase, reviews]),
    negative,
  );
});
