// Adding, dropping and renaming fields of irregular records.
import assert from "node:assert/strict";
import { test } from "node:test";
import { col, count, fromSequence, open } from "../../dist/lib/index.js";
import { openRecords, openText } from "../support/records.js";

test("rename unifies a field that has two names", async (t) => {
  const old = [{ stars: 4 }, { stars: null, rating: 2 }, { stars: 1, rating: 3 }, { stars: null }];
  const current = await openRecords(t, [{ rating: 5 }]);
  const both = current.concat(await openRecords(t, old)).rename({ stars: "rating" });
  const ratings = [5, 4, 2, 1, null];
  assert.deepEqual(
    await both.compute(),
    ratings.map((rating) => ({ rating })),
  );
  assert.deepEqual(await both.pluck("rating").compute(), ratings);
  await assert.rejects(async () => current.rename({ strs: "rating" }).sum("rating"), {
    code: "unknown-field",
  });
});

test("rename swaps two fields", async () => {
  const swapped = fromSequence([{ a: 1, b: 2 }, { a: 3 }]).rename({ a: "b", b: "a" });
  assert.deepEqual(await swapped.compute(), [{ b: 1, a: 2 }, { b: 3 }]);
  assert.deepEqual(await swapped.pluck("a").compute(), [2, null]);
});

test("derive with a function keeps the fields of any kind of object", async () => {
  class Point {
    a = 1;
  }
  const bag = fromSequence([0, 1]).map((n) => (n ? new Point() : new Map([["a", 1]])));
  assert.deepEqual(await bag.derive({ n: () => 2 }).compute(), Array(2).fill({ a: 1, n: 2 }));
});

test("the last occurrence of a duplicate key wins", async (t) => {
  const bag = await openText(t, '{"a":1,"a":2,"o":{"k":1,"k":2}}\n{"a":3,"o":{"k":2}}\n');
  const derived = await bag.derive({ a: col("a").mul(10) }).compute();
  assert.deepEqual(
    derived.map(({ a }) => a),
    [20, 30],
  );
  assert.deepEqual(await bag.foldby("o", count()).compute(), [[{ k: 2 }, 2]]);
});

test("drop, rename and flatten reject a list index", async () => {
  const pairs = fromSequence([["key", [1, 2]]]);
  await assert.rejects(pairs.rename({ 0: "key" }).compute(), /fields of objects/);
  await assert.rejects(pairs.drop("0").compute(), /fields of objects/);
  await assert.rejects(pairs.flatten("1").compute(), /field of objects/);
});

test("open reports the name of an invalid option", async () => {
  const file = new Blob(["a\n1\n"]);
  await assert.rejects(open(file, { blocksize: "1MB" }), { option: "blocksize" });
  await assert.rejects(open(file, { scale: { max: "x" } }), { option: "scale.max" });
  await assert.rejects(open(file, { format: "parquet" }), { option: "format" });
  await assert.rejects(open(file, { fields: { ratin: "a" } }), /fields has no "ratin"/);
});
