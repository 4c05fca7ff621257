// Guarantees of the Bag beyond Dask's operators: round trips, laziness, errors, progress and cancellation.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as starfold from "../../dist/lib/index.js";
import { openRecords, openText } from "../support/records.js";

const { col, compute, count, fromSequence, it, mean, readText, role } = starfold;
const createRecords = (length) => Array.from({ length }, (_, n) => ({ n, tags: [`t${n % 3}`] }));
const add = (a, b) => a + b;
const identity = (record) => record;

test("records round-trip through the engine and through a function", async (t) => {
  const lines = [
    '{"id":12345678901234567890,"zip":"007","deep":{"ids":[-9007199254740993,1.5,null]}}',
    '{"__proto__":{"polluted":true},"text":"\\\\udfff1 \\"😀\\u0000"}',
    "[1,[]]",
    '"plain"',
    "null",
    "{}",
  ];
  const deep = { ids: [-9007199254740993n, 1.5, null] };
  const expected = [
    { id: 12345678901234567890n, zip: "007", deep },
    ...lines.slice(1).map((line) => JSON.parse(line)),
  ];
  const bag = await openText(t, lines.join("\n"), { format: "jsonl" });
  assert.deepEqual(await bag.take(9), expected);
  assert.deepEqual(await bag.map(identity).map(it).compute(), expected);
  assert.deepEqual(
    new Set(await bag.distinct().frequencies().pluck(0).compute()),
    new Set(expected),
  );
  assert.deepEqual(await bag.max("id"), 12345678901234567890n);
});

test("__proto__ is an ordinary field name", async (t) => {
  const bag = await openText(t, '{"__proto__":1}\n{"__proto__":2}\n');
  const withProtoField = (value) => Object.fromEntries([["__proto__", value]]);
  assert.deepEqual(await bag.derive(withProtoField(() => 5)).take(1), [withProtoField(5)]);
  assert.deepEqual(await bag.aggregate(withProtoField(mean("__proto__"))), withProtoField(1.5));
  assert.deepEqual((await bag.toDataFrame()).toRows(), [withProtoField(1), withProtoField(2)]);
});

test("a sequence keeps any value until an expression needs it as JSON", async () => {
  const values = [{ at: new Date(0), gone: undefined, seen: new Set([1]) }];
  const bag = fromSequence(values);
  assert.deepEqual(await bag.filter(identity).take(1), values);
  assert.deepEqual(await bag.map(it).take(1), [
    { at: "1970-01-01T00:00:00.000Z", gone: null, seen: [1] },
  ]);
});

test("raw text splits into lines or on a delimiter", async () => {
  const lines = await readText(new Blob(['{"a":1}\r\n{"a":2}\n']));
  assert.deepEqual(await lines.map(it.parseJson()).pluck("a").compute(), [1, 2]);
  const blocks = await readText(new Blob(["a\nb\n\nc\n\nd"]), { delimiter: "\n\n", blocksize: 2 });
  assert.deepEqual(await blocks.compute(), ["a\nb", "c", "d"]);
  await Promise.all([lines.close(), blocks.close()]);
});

test("text with a lone surrogate is never decoded as a big integer", async () => {
  const big = 2n ** 70n;
  const record = { big, text: "\udfff12", quoted: '"\udfff12', "\udfff3": true };
  assert.deepEqual(await fromSequence([record]).filter(col("big").gt(0)).compute(), [
    { big, text: "\ufffd12", quoted: '"\ufffd12', "\ufffd3": true },
  ]);
});

test("take skips empty partitions and supports an offset", async (t) => {
  const bag = (await openRecords(t, createRecords(300))).concat(
    await openRecords(t, createRecords(50)),
  );
  for (const numbers of [bag.pluck("n"), bag.map((r) => r.n)]) {
    assert.deepEqual(await numbers.filter(it.gt(297)).take(5), [298, 299]);
    assert.deepEqual(await numbers.take(4, { offset: 298 }), [298, 299, 0, 1]);
    assert.deepEqual(await numbers.take(4, { offset: 350 }), []);
    assert.deepEqual(await numbers.take(0), []);
  }
});

test("iteration gives every record, and can stop or query midway", async (t) => {
  const bag = await openRecords(t, createRecords(200));
  const seen = [];
  for await (const { n } of bag) {
    if (n === 100) assert.equal(await bag.count(), 200);
    if (seen.push(n) === 150) break;
  }
  assert.deepEqual(seen, [...Array(150).keys()]);
  assert.equal(await bag.count(), 200);
});

test("a large partition is returned completely", async (t) => {
  const records = createRecords(9000).map((r) => ({ ...r, text: "é,\n]" }));
  assert.deepEqual(await (await openRecords(t, records, { blocksize: 1e6 })).compute(), records);
});

test("results computed together share a pass", async () => {
  let calls = 0;
  const bag = fromSequence(createRecords(10)).filter(() => ++calls);
  const results = await compute({
    total: bag.sum("n"),
    high: bag.filter(col("n").gt(6)).count(),
    all: bag.count(),
    tags: bag.foldby("tags.0", count()),
  });
  assert.deepEqual(results, {
    total: 45,
    high: 3,
    all: 10,
    tags: [
      ["t0", 4],
      ["t1", 3],
      ["t2", 3],
    ],
  });
  assert.equal(calls, 10);
});

test("a function that mutates its record does not affect the bag", async (t) => {
  for (const bag of [await openRecords(t, createRecords(3)), fromSequence(createRecords(3))]) {
    assert.deepEqual(await bag.map((r) => r.tags.push("x")).compute(), [2, 2, 2]);
    assert.deepEqual(await bag.compute(), createRecords(3));
  }
});

test("each group of a custom fold starts from its own copy of initial", async () => {
  const union = {
    initial: new Set(),
    binop: (all, n) => all.add(n),
    combine: (a, b) => new Set([...a, ...b]),
  };
  const groups = fromSequence([1, 2, 3, 3], { partitionSize: 1 }).foldby((n) => n % 2, union);
  assert.deepEqual(await groups.compute(), [
    [0, new Set([2])],
    [1, new Set([1, 3])],
  ]);
});

test("an empty bag gives identity results", async (t) => {
  for (const bag of [fromSequence([]), (await openRecords(t, [1])).filter(it.gt(1))]) {
    const fold = bag.fold({ initial: 0, binop: add, combine: add });
    const results = [bag.count(), bag.sum(), bag.mean(), bag.max(), bag.any(), bag.all(), fold];
    assert.deepEqual(await compute(results), [0, 0, null, null, false, true, 0]);
    assert.deepEqual(await compute([bag.frequencies(), bag.topk(3), bag.distinct()]), [[], [], []]);
    assert.deepEqual((await bag.toDataFrame()).shape, [0, 0]);
    assert.deepEqual(await bag.describe(), {});
  }
});

test("a sample depends on the seed and the positions alone", async (t) => {
  const sampleIds = (bag, seed) => bag.randomSample(0.25, seed).pluck("n").compute();
  const selected = await sampleIds(await openRecords(t, createRecords(2000)), 5);
  assert.ok(selected.length > 420 && selected.length < 580, `${selected.length} of 2000`);
  assert.deepEqual(await sampleIds(fromSequence(createRecords(2000)), 5), selected);
  assert.notDeepEqual(await sampleIds(fromSequence(createRecords(2000)), 6), selected);
});

test("distinct ignores field order, distinguishes types and keeps records that satisfy spare", async (t) => {
  const records = [{ a: 1, b: 2 }, { b: 2, a: 1 }, { a: "1", b: 2 }, { b: 2 }, { b: 2 }];
  for (const bag of [await openRecords(t, records), fromSequence(records)]) {
    assert.equal(await bag.distinct().count(), 3);
    assert.equal(await bag.distinct("a", { spare: col("a").isNull() }).count(), 4);
  }
});

test("casts, lists and rounding", async (t) => {
  const bag = await openRecords(t, [
    { yes: "Yes", id: 7, price: " 2.50", jobs: [{ at: "a" }, {}], day: "02/01/2024" },
  ]);
  const cases = [
    [col("yes").toBoolean(), true],
    [col("id").eq("7"), true],
    [col("id").eq("007"), false],
    [col("id").isIn(["7"]), true],
    [starfold.lit("2020-01-01").isIn([new Date("2020-01-01")]), true],
    [col("id").between(7, Infinity), true],
    [col("id").toText().concat("-", col("yes")), "7-Yes"],
    [col("id").pow(2).sqrt().neg(), -7],
    [col("id").div(0), null],
    [col("id").div(10).bin(0.1), 0.7],
    [col("id").bin(5), 5],
    [col("price").toNumber().div(3).round(2), 0.83],
    [col("price").trim().endsWith("50"), true],
    [col("jobs").pluck("at").join("|"), "a|"],
    [col("jobs").slice(-1), [{}]],
    [col("day").toTime({ dayFirst: true }).eq(new Date("2024-01-02")), true],
  ];
  assert.deepEqual(await bag.map(cases.map(([expr]) => expr)).compute(), [
    cases.map(([, value]) => value),
  ]);
});

test("the schema is the union over all records, and merges fields whose names are ids", async (t) => {
  const records = createRecords(400).map((r) => ({ ...r, votes: { [`user${r.n}`]: r.n / 2 } }));
  const { count, fields } = await (
    await openRecords(t, [...records, { n: null, late: true }])
  ).schema();
  const [n, tags, votes] = fields;
  assert.deepEqual(
    [count, ...fields.map((field) => field.name)],
    [401, "n", "tags", "votes", "late"],
  );
  assert.deepEqual([n.types.integer, n.types.null, tags.items.types.string], [400, 1, 400]);
  assert.deepEqual([votes.fields, votes.values.count, votes.values.types.float], [[], 400, 200]);
});

test("fields that the caller named keep their roles after a function", async (t) => {
  const records = [
    { x: 1, rating: 5, text: "a" },
    { x: 2, rating: 5, text: "b" },
  ];
  const bag = await openRecords(t, records, { fields: { rating: "x" } });
  assert.deepEqual(await bag.filter(identity).map(role("rating")).compute(), [1, 2]);
  assert.deepEqual(
    await bag
      .map((r) => ({ ...r }))
      .map(role("rating"))
      .compute(),
    [1, 2],
  );
  assert.equal(await bag.map((r) => ({ y: r.x })).sum("y"), 3);
});

test("source() counts rejected records regardless of later steps", async (t) => {
  const bag = await openText(t, '{"a":1}\n{"a":oops}\n{"a":3}\n', { format: "jsonl" });
  const { records, rejected } = await bag.filter((r) => r.a > 1).source();
  assert.deepEqual([records, rejected], [2, 1]);
  const nestDeeply = (r) => Array.from({ length: 300 }).reduce((inner) => [inner], r);
  await assert.rejects(bag.map(nestDeeply).map(it).compute(), { code: "limit-exceeded" });
});

test("bigrams counted with operators agree with phrases()", async (t) => {
  const words = ["Tea", "the", "très", "good", "not", "bag", "<br />", "it's"];
  const text = (n) => [...n.toString(8)].map((digit) => words[digit]).join(" ");
  const bag = await openRecords(
    t,
    createRecords(300).map(({ n }) => ({ text: text(n * 7919) })),
  );
  const bigrams = col("text").words().withoutStopwords().ngrams(2, { distinct: true });
  const [viaOperators, viaPhrases] = await compute([
    bag.map(bigrams).flatten().frequencies().topk(12, 1),
    bag.phrases("text", { k: 12, textRules: "nltk" }),
  ]);
  assert.equal(viaOperators.length, 12);
  assert.deepEqual(
    viaPhrases.map(({ phrase, reviews }) => [phrase, reviews]),
    viaOperators,
  );
});

test("invalid calls throw errors that name the cause", async (t) => {
  const bag = await openRecords(
    t,
    createRecords(100).map((r) => ({ ...r, name: "Ann", day: "01/02/2024" })),
  );
  const invalidCalls = [
    [() => bag.pluck("nmae").take(1), "unknown-field", /Did you mean "name"/],
    [() => bag.filter(col("n").gt(90)).pluck("nmae").compute(), "unknown-field", /"name"/],
    [
      () =>
        bag
          .map(identity)
          .drop("tgas")
          .count()
          .then(() => bag.drop("tgas").take(1)),
      "unknown-field",
      /"tags"/,
    ],
    [() => bag.mean("name"), "wrong-type", /field "name" must give numbers/],
    [() => bag.filter(col("name").lt(3)).count(), "wrong-type", /field "name"/],
    [() => bag.filter(col("n").add(1)).count(), "wrong-type", /"n".add\(1\) must give true/],
    [() => bag.map(col("day").year()).take(1), "wrong-type", /dayFirst/],
    [() => bag.map(identity).flatten().count(), "wrong-type", /lists/],
    [() => bag.fold({ initial: 0, binop: (n) => n + 1 }), "invalid-argument", /combine/],
    [() => bag.foldby("n", { initial: 0, binop: (n) => n + 1 }), "invalid-argument", /combine/],
    [() => bag.filter(async () => false), "invalid-argument", /async/],
    [() => bag.filter(col("n") < 3), "invalid-argument", /\.lt\(\)/],
    [() => bag.foldby("n", { n: count }), "invalid-argument", /count\(\)/],
    [() => bag.pluck("n").frequencies("n"), "invalid-argument", /pluck/],
    [() => bag.take(-1), "invalid-argument", /whole number/],
    [() => bag.any(col("name").matches(/(?=a)/)), "invalid-argument", /look-around/],
    [() => bag.any(col("name").matches("(a{1000}){1000}")), "invalid-argument", /compiles to over/],
  ];
  for (const [call, code, message] of invalidCalls) {
    await assert.rejects(
      async () => await call(),
      { name: "StarfoldError", code, message },
      String(call),
    );
  }
});

test("a function's error propagates unchanged, and the bag stays usable", async (t) => {
  const bag = await openRecords(t, createRecords(100));
  const error = new RangeError("mine");
  const failing = bag.map((r) => {
    if (r.n === 60) throw error;
    return r;
  });
  const results = [failing.count(), failing.sum("n"), failing.distinct("n").map(identity).sum("n")];
  for (const result of results)
    await assert.rejects(result.compute(), (thrown) => thrown === error);
  await assert.rejects(new Response(failing.toCsv()).text(), (thrown) => thrown === error);
  assert.equal(await bag.count(), 100);
});

test("every kind of computation reports progress and can be cancelled", async (t) => {
  const bag = await openRecords(t, createRecords(2000));
  const computations = [
    (options) => bag.count().compute(options),
    (options) => bag.compute(options),
    (options) => bag.map(identity).sum("n").compute(options),
    (options) => fromSequence(createRecords(2000), { partitionSize: 9 }).count().compute(options),
    (options) => bag.toDataFrame(options),
    (options) => new Response(bag.toJsonLines(options)).text(),
  ];
  for (const run of computations) {
    const reports = [];
    await run({ onProgress: (progress) => reports.push(progress) });
    assert.deepEqual([reports.at(-1).fraction, reports.at(-1).records], [1, 2000], String(run));
    await assert.rejects(run({ signal: AbortSignal.abort() }), { code: "cancelled" });
  }
  const controller = new AbortController();
  let calls = 0;
  const aborting = bag.filter(() => ++calls === 50 && controller.abort());
  await assert.rejects(aborting.sum("n").compute({ signal: controller.signal }), {
    code: "cancelled",
  });
  assert.ok(calls < 200, `${calls} calls`);
  await bag.close();
  await assert.rejects(bag.take(1), { code: "closed" });
});

test("lazy methods throw invalid-argument when given compute options", async (t) => {
  const bag = await openRecords(t, [{ x: 1 }]);
  const options = { signal: AbortSignal.abort() };
  const calls = [
    ...["sum", "mean", "min", "max", "std", "var", "any", "all", "describe", "distinct"].map(
      (method) => () => bag[method]("x", options),
    ),
    ...["schema", "source", "collect", "frequencies", "helpfulness", "duplicates"].map(
      (method) => () => bag[method](options),
    ),
    () => bag.aggregate(count(), options),
    () => mean("x", options),
  ];
  for (const call of calls) assert.throws(call, { code: "invalid-argument" });
  assert.deepEqual(await bag.aggregate({ ...["x"].map(mean) }), { 0: 1 });
});
