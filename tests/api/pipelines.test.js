// On seeded random pipelines, expressions, functions and plain arrays all agree.
import assert from "node:assert/strict";
import { test } from "node:test";
import { col, count, fromSequence, max, sum, when } from "../../dist/lib/index.js";
import { assertClose } from "../support/approximate.js";
import { createRandom } from "../support/random.js";
import { openRecords } from "../support/records.js";

function generateRecord({ below, pick }) {
  const tags = Array.from({ length: below(4) }, () => pick(["a", "b", "é", ""]));
  const word = pick(["Tea", "tea", "", "ÉTÉ", 'say "hi"\n', "007"]);
  return { a: below(9) - 3, b: pick([null, 0, 2.5, -1, 7]), word, tags, deep: { n: below(3) } };
}

const propagateNull = (fn) => (x, y) => (x === null || y === null ? null : fn(x, y));
const finiteOrNull = (number) => (Number.isFinite(number) ? number + 0 : null);
const ARITHMETIC = {
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  mul: (x, y) => x * y,
  div: (x, y) => x / y,
  mod: (x, y) => x % y,
};
const COMPARISONS = {
  lt: propagateNull((x, y) => x < y),
  gte: propagateNull((x, y) => x >= y),
  eq: (x, y) => x === y,
  ne: (x, y) => x !== y,
};

/** A number, as an expression and as a function. */
function generateNumber(random, depth) {
  const leaves = [
    [col("a"), (r) => r.a],
    [col("b"), (r) => r.b],
    [col("deep.n"), (r) => r.deep.n],
    [col("tags").length(), (r) => r.tags.length],
    [col("word").length(), (r) => r.word.length],
  ];
  if (depth === 0) return random.pick(leaves);
  const [[x, getX], [y, getY]] = [
    generateNumber(random, depth - 1),
    generateNumber(random, random.below(depth)),
  ];
  const [name, apply] = random.pick(Object.entries(ARITHMETIC));
  const [predicate, getPredicate] = generateCondition(random, depth - 1);
  return random.pick([
    [x[name](y), (r) => propagateNull((x, y) => finiteOrNull(apply(x, y)))(getX(r), getY(r))],
    [x.round().abs(), (r) => getX(r) && Math.abs(Math.round(getX(r)))],
    [x.fillNull(y), (r) => getX(r) ?? getY(r)],
    [when(predicate, x).otherwise(y), (r) => (getPredicate(r) ? getX(r) : getY(r))],
  ]);
}

/** True, false or null, as an expression and as a function. */
function generateCondition(random, depth) {
  const [[x, getX], [y, getY]] = [generateNumber(random, depth), generateNumber(random, 0)];
  const [name, compare] = random.pick(Object.entries(COMPARISONS));
  const [p, getP] = [x[name](y), (r) => compare(getX(r), getY(r))];
  const [q, getQ] = random.pick([
    [col("word").lower().eq("tea"), (r) => r.word.toLowerCase() === "tea"],
    [col("tags").contains("é"), (r) => r.tags.includes("é")],
    [col("word").matches(/^[t0]/i), (r) => /^[t0]/i.test(r.word)],
    [col("b").isIn([0, 7, null]), (r) => [0, 7, null].includes(r.b)],
  ]);
  return random.pick([
    [p, getP],
    [p.not(), (r) => (getP(r) === null ? null : !getP(r))],
    [q.and(p), (r) => getQ(r) && getP(r)],
    [q.or(p), (r) => getQ(r) || getP(r)],
  ]);
}

/** A step: its method, its argument as an expression and as a function, and its equivalent on an array. */
function generateStep(random) {
  const [[x, getX], [p, getP]] = [generateNumber(random, 2), generateCondition(random, 1)];
  const field = random.pick(["a", "b"]);
  const isFirst = (r, at, all) =>
    all.findIndex((o) => getX(o) === getX(r) && o.word === r.word) === at;
  return random.pick([
    ["filter", p, getP, (all) => all.filter(getP)],
    ["remove", p, getP, (all) => all.filter((r) => !getP(r))],
    [
      "derive",
      { [field]: x },
      { [field]: getX },
      (all) => all.map((r) => ({ ...r, [field]: getX(r) })),
    ],
    ["distinct", [x, "word"], (r) => [getX(r), r.word], (all) => all.filter(isFirst)],
  ]);
}

function computeExpectedGroups(records, getKey) {
  const keys = [...new Set(records.map(getKey))];
  return keys
    .sort((a, b) => (a ?? Infinity) - (b ?? Infinity))
    .map((key) => {
      const group = records.filter((r) => getKey(r) === key);
      const last = group
        .map((r) => r.word)
        .sort()
        .at(-1);
      return [key, { n: group.length, total: group.reduce((total, r) => total + r.b, 0), last }];
    });
}

for (let seed = 1; seed <= 40; seed++) {
  test(`random pipeline ${seed}`, async (t) => {
    const random = createRandom(seed * 7919);
    const records = Array.from({ length: 80 }, () => generateRecord(random));
    const steps = Array.from({ length: 1 + random.below(4) }, () => generateStep(random));
    const [key, getKey] = generateNumber(random, 1);
    const expected = steps.reduce((all, [, , , apply]) => apply(all), records);
    const stored = await openRecords(t, records);
    const variants = [
      [stored, () => 0],
      [stored, () => 1],
      [fromSequence(records, { partitionSize: 9, threads: 2 }), () => random.below(2)],
    ];
    for (const [start, pickForm] of variants) {
      const bag = steps.reduce((bag, [method, ...forms]) => bag[method](forms[pickForm()]), start);
      const reducers = { n: count(), total: sum("b"), last: max("word") };
      assertClose(await bag.compute(), expected);
      assertClose(
        await bag.foldby([key, getKey][pickForm()], reducers).compute(),
        computeExpectedGroups(expected, getKey),
      );
    }
  });
}

test("projection keeps every field that a query reads from a function's records", async () => {
  const records = Array.from({ length: 3000 }, (_, n) => ({
    "a.b": n,
    c: { d: n % 2 },
    jobs: [{ title: "cook" }, { title: "clerk" }],
    unread: n % 3,
  }));
  const bag = fromSequence(records, { partitionSize: 500 }).map((record) => record);
  assert.equal(await bag.sum("a.b"), (2999 * 3000) / 2);
  assert.equal(await bag.filter(col("c.d").eq(1)).sum(col("jobs").length()), 3000);
  assert.equal(await bag.sum(col("jobs").length()), 6000);
  assert.equal(await bag.flatten("jobs").sum("unread"), 6000);
  assert.equal(await bag.drop("a.b").distinct().count(), 6);
  assert.deepEqual(await bag.filter(col("a.b").eq(2999)).compute(), records.slice(-1));
  await assert.rejects(async () => bag.sum("unraed"), /Did you mean "unread"/);
});

test("cached group keys give correct groups under any sequence of filters", async (t) => {
  const records = Array.from({ length: 2000 }, (_, n) => ({
    n: (n * 37) % 100,
    key: `k${n % 331}`,
  }));
  const bag = await openRecords(t, records);
  for (const [low, high] of [
    [10, 40],
    [20, 30],
    [50, 60],
    [0, 99],
    [35, 55],
    [15, 16],
  ]) {
    const sizes = new Map();
    for (const { n, key } of records) {
      if (n >= low && n <= high) sizes.set(key, (sizes.get(key) ?? 0) + 1);
    }
    const groups = bag.filter(col("n").gte(low).and(col("n").lte(high))).foldby("key", count());
    assert.deepEqual(new Map(await groups.compute()), sizes);
  }
});
