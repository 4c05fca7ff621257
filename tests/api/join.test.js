// Inner and left joins, compared with nested loops.
import assert from "node:assert/strict";
import { test } from "node:test";
import { col, count, fromSequence, role } from "../../dist/lib/index.js";
import { createRandom } from "../support/random.js";
import { openRecords, openText } from "../support/records.js";

const KEYS = [1, "1", "1.0", "01", 2.5, "2.50", "a", "", true, "true", null, [1], ["1"], { a: 1 }];
const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;

/** The documented rule: equal contents, or a number and text that parses to it. */
function matchKeys(a, b) {
  if (a === null || b === null) return false;
  const parsesTo = (text, number) =>
    typeof text === "string" && JSON_NUMBER.test(text) && Number(text) === number;
  return JSON.stringify(a) === JSON.stringify(b) || parsesTo(a, b) || parsesTo(b, a);
}

function joinByLoops(records, table, how) {
  return records.flatMap((record) => {
    const matches = table.filter((row) => matchKeys(record.key, row.id));
    return (matches.length === 0 && how === "left" ? [null] : matches).map((row) => [row, record]);
  });
}

for (const how of ["inner", "left"]) {
  test(`the ${how} join agrees with nested loops for every kind of key and source`, async (t) => {
    const { pick } = createRandom(11);
    const records = Array.from({ length: 120 }, (_, n) => ({ n, key: pick(KEYS) }));
    const table = Array.from({ length: 15 }, (_, row) => ({ row, id: pick(KEYS) }));
    const expected = joinByLoops(records, table, how);
    const stored = await openRecords(t, records);
    const sources = [
      [stored, table],
      [stored.map((record) => record), await openRecords(t, table)],
      [fromSequence(records), fromSequence(table)],
    ];
    for (const [bag, right] of sources) {
      assert.deepEqual(await bag.join(right, "key", "id", { how }).compute(), expected);
      const byFunctions = bag.join(
        right,
        (r) => r.key,
        (r) => r.id,
        { how },
      );
      assert.deepEqual(await byFunctions.compute(), expected);
    }
  });
}

test("join matches what eq matches", async (t) => {
  const bag = await openRecords(
    t,
    KEYS.map((key) => ({ key })),
  );
  for (const key of KEYS.filter((key) => key !== null)) {
    assert.equal(
      await bag.join([{ key }], "key").count(),
      await bag.filter(col("key").eq(key)).count(),
    );
  }
});

test("a field name after a join reads the record, or else the match", async (t) => {
  const bag = await openText(t, "id,rating,name\n1,5,a\n2,1,b\n3,4,c\n");
  const table = [
    { id: 1, price: 3, name: "x" },
    { id: 2, price: 8, name: "y" },
  ];
  const joined = bag.join(table, "id", { how: "left" });
  const sorted = await joined.sortBy("price", { descending: true }).take(5);
  assert.deepEqual(
    sorted.map(([, record]) => record.id),
    [2, 1, 3],
  );
  assert.deepEqual(await joined.pluck(["name", "0.name"]).compute(), [
    ["a", "x"],
    ["b", "y"],
    ["c", null],
  ]);
  assert.deepEqual(await joined.map(role("sentiment")).compute(), [1, -1, 1]);
  await assert.rejects(joined.pluck("prize").compute(), { code: "unknown-field" });
  const unmatched = bag.join([{ id: 9, price: 1 }], "id", { how: "left" });
  assert.deepEqual(await unmatched.pluck(["0.price", "price"]).take(1), [[null, null]]);
});

test("a bag joins with tables that are derived from it", async (t) => {
  const bag = await openRecords(t, [{ k: "a" }, { k: "b" }, { k: "a" }]);
  const sizes = bag.foldby("k", count());
  for (const left of [bag, bag.map((record) => record)]) {
    assert.deepEqual(await left.join(sizes, "k", 0).pluck("0.1").compute(), [2, 1, 2]);
    assert.equal(await left.join(bag, "k").join(sizes, "1.k", 0).concat(bag).count(), 8);
  }
});

test("function keys keep values that JSON cannot represent, and pairs share no object", async () => {
  const date = new Date(0);
  const joined = fromSequence([{ date }]).join(
    [{ tags: new Set([1]) }, {}],
    () => 1,
    () => 1,
  );
  const pairs = await joined.compute();
  assert.deepEqual(pairs, [
    [{ tags: new Set([1]) }, { date }],
    [{}, { date }],
  ]);
  assert.notEqual(pairs[0][1], pairs[1][1]);
});

test("join rejects unknown options and values", () => {
  const bag = fromSequence([{ id: 1 }]);
  const error = { code: "invalid-argument" };
  assert.throws(() => bag.join([], "id", "id", { type: "left" }), { ...error, message: /"type"/ });
  assert.throws(() => bag.join([], "id", { type: "left" }), { ...error, message: /"type"/ });
  assert.throws(() => bag.join([], "id", "id", { how: "outer" }), { ...error, option: "how" });
});
