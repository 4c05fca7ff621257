// Numeric precision, and the counting of failed coercions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { col, compute, fromSequence, it } from "../../dist/lib/index.js";
import { assertClose } from "../support/approximate.js";
import { openRecords, openText } from "../support/records.js";

test("the mean and deviation of large numbers with a small spread keep their precision", async () => {
  const deviation = Math.sqrt(8.25);
  for (const start of [1.7e12, 1e13, 1e15]) {
    const bag = fromSequence(Array.from({ length: 40_000 }, (_, n) => start + (n % 10)));
    const [average, std, described] = await compute([bag.mean(), bag.std(), bag.describe(it)]);
    assert.deepEqual([average, described.mean], [start + 4.5, start + 4.5]);
    for (const actual of [std, described.std]) assert.ok(Math.abs(actual / deviation - 1) < 1e-3);
  }
});

test("variance survives a large offset", async (t) => {
  const bag = await openRecords(
    t,
    [4, 7, 13, 16].map((n) => 1e12 + n),
    { blocksize: 20 },
  );
  assertClose(await bag.var({ ddof: 1 }), 30);
});

test("an n/a among numbers counts as missing, is reported once and stays in its record", async (t) => {
  const bag = await openText(t, "id,price\n1,4\n2,n/a\n3,\n4,10\n5,n/a\n6,1\n", { blocksize: 8 });
  const strays = [];
  const results = [bag.mean("price"), bag.sum("price"), bag.max("price"), bag.topk(1, "price")];
  const onStray = (stray) => strays.push(stray);
  assert.deepEqual(await compute(results, { onStray }), [5, 15, 10, [{ id: 4, price: 10 }]]);
  assert.deepEqual(strays, [
    { expression: 'col("price")', needed: "numbers", count: 2, example: '"n/a"' },
  ]);
  assert.deepEqual(await bag.filter(col("price").lt(5)).pluck("id").compute(), [1, 6]);
  assert.deepEqual(await bag.pluck("price").take(2), [4, "n/a"]);
});

test("arithmetic on big integers is exact, or throws limit-exceeded", async (t) => {
  const [id, nanoseconds] = [12345678901234567891n, 1706659200999999999n];
  const line = `{"id":${id},"text":"${id}","ns":${nanoseconds},"n":94906267,"huge":${10n ** 40n + 1n}}`;
  const bag = await openText(t, line, { format: "jsonl" });
  const cases = [
    [col("id").add(1), id + 1n],
    [col("id").sub(id - 2n), 2],
    [col("id").mul(-3), id * -3n],
    [col("id").mul(3).div(3), id],
    [col("id").div(2), Number(id) / 2],
    [col("id").neg().abs().floor().ceil().round(), id],
    [col("id").round(-2), id + 9n],
    [col("text").mod(10), 1],
    [col("text").toNumber(), id],
    [col("text").gt(id - 1n), true],
    [col("ns").bin(1e9), 1706659200000000000n],
    [col("n").pow(2), 94906267n ** 2n],
    [col("n").mul(col("n")), 94906267n ** 2n],
    [col("id").mod(0), null],
  ];
  for (const [index, [expr, expected]] of cases.entries()) {
    assert.deepEqual(await bag.map(expr).take(1), [expected], `case ${index}`);
  }
  for (const expr of [col("huge").mod(10), col("id").pow(3)]) {
    await assert.rejects(bag.map(expr).compute(), { code: "limit-exceeded" });
  }
});
