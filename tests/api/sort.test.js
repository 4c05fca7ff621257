// sortBy, and the agreement of the engine and the caller's thread on key equality and order.
import assert from "node:assert/strict";
import { test } from "node:test";
import { col, count, fromSequence, it, open, role } from "../../dist/lib/index.js";
import { createRandom } from "../support/random.js";
import { openRecords, openText } from "../support/records.js";

const COUNT_FOLD = { initial: 0, binop: (n) => n + 1, combine: (a, b) => a + b };
const readText = (stream) => new Response(stream).text();

test("sortBy is stable in both directions, with missing keys last", async (t) => {
  const { below } = createRandom(3);
  const records = Array.from({ length: 500 }, (_, n) => ({ n, key: below(9) || null }));
  const stored = await openRecords(t, records);
  for (const descending of [false, true]) {
    const rank = ({ key }) => (key === null ? 100 : descending ? -key : key);
    const expected = records.toSorted((a, b) => rank(a) - rank(b));
    for (const bag of [stored, fromSequence(records)]) {
      for (const key of ["key", (record) => record.key]) {
        const sorted = bag.sortBy(key, { descending });
        assert.deepEqual(await sorted.compute(), expected);
        assert.deepEqual(await sorted.take(3, { offset: 70 }), expected.slice(70, 73));
        assert.deepEqual(await sorted.pluck("n").take(2), [expected[0].n, expected[1].n]);
      }
    }
  }
});

test("descending order puts numbers before text, and a list of keys breaks ties", async (t) => {
  const bag = await openText(t, "shop,2020,price\nb,1,4\na,2,n/a\nb,3,10\na,4,\na,5,7\n", {
    header: true,
  });
  const prices = bag.sortBy("price", { descending: true }).pluck("price");
  assert.deepEqual(await prices.compute(), [10, 7, 4, "n/a", null]);
  assert.equal(
    await readText(bag.sortBy(["shop", col("2020").neg()]).toCsv()),
    "shop,2020,price\na,5,7\na,4,\na,2,n/a\nb,3,10\nb,1,4\n",
  );
});

test("a sort that exceeds the memory budget returns every record once", async (t) => {
  const records = Array.from({ length: 12_000 }, (_, n) => ({
    n,
    key: (n * 7919) % 101,
    padding: "x".repeat(300),
  }));
  const bag = await openRecords(t, records, { memoryBudget: 2 ** 20 });
  const expected = records.toSorted((a, b) => a.key - b.key).map(({ n }) => n);
  assert.deepEqual(
    (await bag.sortBy("key").compute()).map(({ n }) => n),
    expected,
  );
});

test("sorted records keep their roles and their scale", async (t) => {
  const rows = [10, 3, 1, 9].map((rating) => ({ rating, text: "Some words" }));
  const low = (await openRecords(t, rows)).filter(col("rating").lt(5)).sortBy("rating");
  assert.deepEqual(await low.map(role("sentiment")).compute(), [-1, -1]);
});

test("function keys keep values that JSON cannot represent", async () => {
  const dates = [new Date(5), new Date(-5), new Date(1e12)];
  assert.deepEqual(await fromSequence(dates).sortBy().compute(), [dates[1], dates[0], dates[2]]);
  assert.deepEqual(await fromSequence([1, Infinity, -Infinity]).topk(2).compute(), [Infinity, 1]);
  const groups = fromSequence([dates[0], new Date(5)]).groupby((date) => date);
  assert.deepEqual(await groups.compute(), [[dates[0], [dates[0], dates[0]]]]);
});

test("sortBy rejects options in place of a key, and unknown ones", () => {
  const bag = fromSequence([1]);
  assert.throws(() => bag.sortBy({ descending: true }), { code: "invalid-argument" });
  assert.throws(() => bag.sortBy(it, { reverse: true }), /"reverse"/);
});

const SCALARS = [
  ...[
    null,
    undefined,
    Number.NaN,
    true,
    false,
    0,
    -0,
    1,
    1n,
    1.5,
    2 ** 53,
    2n ** 53n,
    1e20,
    10n ** 20n,
    1e23,
    10n ** 23n,
  ],
  ...["", "1", "[1]", "null", "😀", "Ａ", new Date(0), "1970-01-01T00:00:00.000Z"],
];

function generateKey(random, depth) {
  const generateChild = () => generateKey(random, depth - 1);
  const kind = depth === 0 ? 0 : random.below(7);
  if (kind < 3) return random.pick(SCALARS);
  if (kind < 5) return random.pick([(list) => list, (list) => new Set(list)])([generateChild()]);
  const entries = random
    .pick([["a"], ["a", "b"], ["b", "a"]])
    .map((name) => [name, generateChild()]);
  return kind === 5 ? Object.fromEntries(entries) : new Map(entries);
}

for (const seed of [1, 2, 3]) {
  test(`all grouping operators agree on generated keys, seed ${seed}`, async () => {
    const random = createRandom(seed * 104_729);
    const bag = fromSequence(
      Array.from({ length: 3000 }, (_, n) => ({ n, key: generateKey(random, 2) })),
    );
    const getKey = (record) => record.key;
    const expected = await bag.foldby("key", count()).pluck(1).compute();
    assert.ok(expected.length > 500 && expected.length < 2000, `${expected.length} groups`);
    assert.deepEqual(
      await bag
        .foldby(getKey, COUNT_FOLD)
        .map(([, n]) => n)
        .compute(),
      expected,
    );
    for (const key of ["key", getKey]) {
      assert.deepEqual(
        await bag
          .groupby(key)
          .map(([, all]) => all.length)
          .compute(),
        expected,
      );
    }
    const [byFunction, byField] = [getKey, "key"].map((key) => bag.distinct(key).map(({ n }) => n));
    assert.deepEqual(await byFunction.compute(), await byField.compute());
  });
}

test("analyses keep mixed scales through a sort, and refuse them after a function", async (t) => {
  const createFile = (name, field, ratings) =>
    new File(
      [`${field},text\n${ratings.map((rating) => `${rating},Some words here`).join("\n")}`],
      name,
    );
  const bag = await open([
    createFile("five.csv", "stars", [1, 2, 3, 4, 5, 5]),
    createFile("ten.csv", "score", [1, 2, 3, 8, 9, 9, 10, 10]),
  ]);
  t.after(() => bag.close());
  const { sentiment } = await bag.sortBy("text").report();
  assert.deepEqual(sentiment, { negative: 5, neutral: 1, positive: 8 });
  await assert.rejects(
    bag
      .filter(() => true)
      .report()
      .compute(),
    /different rating scales/,
  );
});

test("a report after a join and a sort keeps the roles", async (t) => {
  const rows = [1, 3, 5, 5].map((rating) => ({
    product: "Kettle",
    rating,
    text: "Some words here",
  }));
  const bag = await open(rows);
  t.after(() => bag.close());
  const joined = bag.join([{ product: "Kettle", price: 3 }], "product", "product", { how: "left" });
  const { sentiment } = await joined.sortBy("price").report();
  assert.deepEqual(sentiment, { negative: 1, neutral: 1, positive: 2 });
});
