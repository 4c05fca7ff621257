// Generated expressions and pipelines, which are far longer than written ones.
import assert from "node:assert/strict";
import { test } from "node:test";
import { col, lit } from "../../dist/lib/index.js";
import { openRecords } from "../support/records.js";

const range = (length) => [...Array(length).keys()];

test("long chains of one operator work, nested to the left or the right", async (t) => {
  const bag = await openRecords(t, [{ n: 7 }, { n: 1999 }, { n: 2000 }, { n: null }]);
  const terms = range(2000).map((n) => col("n").eq(n));
  assert.equal(await bag.filter(terms.reduce((a, b) => a.or(b))).count(), 2);
  assert.equal(await bag.filter(terms.reduce((a, b) => b.or(a))).count(), 2);
  const others = range(2000).map((n) => col("n").ne(n));
  assert.equal(await bag.filter(others.reduce((a, b) => a.and(b))).count(), 2);
  const difference = range(2000).reduce((total) => total.sub(1), col("n"));
  assert.deepEqual(await bag.map(difference).compute(), [-1993, -1, 0, null]);
  const fallback = range(2000).reduce((all) => all.fillNull(col("n")), lit(null));
  assert.equal(await bag.sum(fallback.fillNull(1)), 4007);
  assert.equal(
    await range(1500)
      .reduce((all) => all.concat(bag), bag)
      .count(),
    1501 * 4,
  );
});

test("subtraction is not reassociated", async (t) => {
  const bag = await openRecords(t, [{ n: 10 }]);
  assert.deepEqual(await bag.map([col("n").sub(lit(3).sub(2)), col("n").sub(3).sub(2)]).take(1), [
    [9, 5],
  ]);
});

test("nesting works up to its limit, and is refused beyond it", async (t) => {
  const bag = await openRecords(t, [{ n: 0 }]);
  const nest = (depth) =>
    range(depth).reduce((all, n) => (n % 2 ? all.add(1) : all.mul(1)), col("n"));
  assert.equal(await bag.sum(nest(750)), 375);
  assert.throws(() => nest(751), { code: "limit-exceeded" });
});
