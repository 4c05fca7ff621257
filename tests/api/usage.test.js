// Calls that a user of Dask or pandas would try first. Each works, or its error names the fix.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, col, fromSequence, it, readText, role } from "../../dist/lib/index.js";
import { openRecords, openText } from "../support/records.js";

const add = (a, b) => a + b;
const REVIEWS = [
  { rating: 1, title: "Stale beans", text: "It came late", time: 1_300_000_000, by: { age: 30 } },
  { rating: 5, title: "Stale beans", text: "A fine aroma", time: 1_400_000_000, note: "gift" },
];

test("an ambiguous call throws invalid-argument and names the fix", async (t) => {
  const bag = await openRecords(t, REVIEWS);
  const [low, file] = [col("rating").lt(3), new Blob(["a|b"])];
  const invalidCalls = [
    [() => readText(file, { linedelimiter: "|" }), /no "linedelimiter".* delimiter/],
    [async () => (await readText(file, { delimiter: "" })).count(), /must not be empty/],
    [() => analyze(file, { rules: "nltk" }), /no "rules"/],
    [() => fromSequence([], { npartitions: 2 }), /partitionSize/],
    [() => bag.phrases("text", { n: 3 }), /no "n".* words/],
    [() => bag.complaints({ from: "2012-01-01" }), /complaints has no "from"/],
    [() => bag.reviews({ sentiment: "negative" }), /reviews has no "sentiment"/],
    [() => bag.report({ includes: ["trends"] }), /include/],
    [() => bag.toDataFrame({ rating: "int32" }), /meta/],
    [() => bag.toCsv({ sep: ";" }), /delimiter/],
    [() => bag.toCsv("out.csv"), /writeFile/],
    [() => bag.std("rating", 1), /must be an object/],
    [() => bag.fold({ init: 0, binop: add, combine: add }), /initial/],
    [() => bag.count(low), /filter\(predicate\)/],
    [() => bag.count() > 0, /await/],
    [() => bag.filter(low, low), /and\(\)/],
    [() => bag.filter(() => low).count(), /expression itself/],
    [() => bag.filter(() => Promise.resolve(false)).count(), /promise/],
    [() => bag.where(low), /filter/],
    [() => bag.concat([bag, bag]), /one by one/],
    [() => bag.topk(1, { key: "rating" }), /a field/],
    [() => bag.drop("by.age").compute(), /top-level/],
    [() => bag.rename({ "by.age": "age" }).compute(), /top-level/],
    [() => col("rating").gt(bag.mean("rating")), /awaited/],
    [() => col("note").isIn("gift"), /a list/],
    [() => col("text").split(), /a string or a RegExp/],
    [() => col("text").words().withoutStopwords(["fine"]), /must be an object/],
    [() => role("sentiment").eq("negative"), /-1, 0 or 1/],
  ];
  for (const [call, message] of invalidCalls) {
    await assert.rejects(async () => call(), { code: "invalid-argument", message }, String(call));
  }
});

test("dates, patterns, variadic calls and nested operands are accepted", async (t) => {
  const bag = await openRecords(t, REVIEWS);
  const filterRatings = (predicate) => bag.filter(predicate).pluck("rating").compute();
  const rating = col("rating");
  assert.deepEqual(await filterRatings(col("time").gt(new Date("2012-01-01"))), [5]);
  assert.deepEqual(await filterRatings(role("time").lt("2012-01-01")), [1]);
  assert.deepEqual(await filterRatings(col("text").contains(/LATE/i)), [1]);
  assert.deepEqual(await filterRatings(rating.gt(0).and(rating.lt(9), rating.lt(3))), [1]);
  assert.deepEqual(await filterRatings(rating.lt(0).or(rating.gt(9), rating.gt(3))), [5]);

  const nested = { x: { pair: [rating, 0] } };
  assert.deepEqual(await bag.select(nested).take(1), [{ x: { pair: [1, 0] } }]);
  assert.deepEqual(await bag.select({ ...nested, y: () => 2 }).take(1), [
    { x: { pair: [1, 0] }, y: 2 },
  ]);
  assert.deepEqual(await bag.pluck(["rating", "note"], "-").take(1), [[1, "-"]]);
  assert.deepEqual(await bag.pluck((review) => review.note, "-").compute(), ["-", "gift"]);
  const centered = bag.map((review, { mean }) => review.rating - mean, {
    mean: bag.mean("rating"),
  });
  assert.deepEqual(await centered.compute(), [-2, 2]);
  assert.deepEqual(await bag.phrases({ phrasesIn: "title" }), [
    { phrase: "stale beans", reviews: 2 },
  ]);
});

test("a join matches a CSV file's numeric ids with a table's textual ones", async (t) => {
  const bag = await openText(t, "zip,n\n90210,1\n00501,2\n501,3\n");
  const pairs = await bag.join([{ zip: "90210" }, { zip: "00501" }], "zip").compute();
  assert.deepEqual(
    pairs.map(([, { n }]) => n),
    [1, 2],
  );
});

test("a large float round-trips through the engine", async () => {
  const values = [2 ** 60, -(2 ** 53) - 2, 1e21, 2n ** 60n];
  assert.deepEqual(await fromSequence(values).map(it).compute(), values);
});

test("a function's output keeps the scale and date order of the whole file", async (t) => {
  const reviews = Array.from({ length: 20 }, (_, n) => ({
    rating: (n % 10) + 1,
    date: `02/${String(n + 1).padStart(2, "0")}/2024`,
    text: "A fine aroma",
  }));
  const dayFirst = reviews.map((r) => ({ ...r, date: r.date.replace(/(..)\/(..)/, "$2/$1") }));
  for (const records of [reviews, dayFirst]) {
    const bag = await openRecords(t, records);
    const low = bag.filter((review) => review.rating <= 5);
    assert.deepEqual((await low.report()).sentiment, { negative: 8, neutral: 2, positive: 0 });
    const first = bag.filter((review) => review.date === records[0].date);
    assert.deepEqual(await first.map(role("time").toDate()).compute(), ["2024-02-01"]);
  }
});

test("a report after a function still counts the file's rejected rows", async (t) => {
  const lines = [...REVIEWS.map((review) => JSON.stringify(review)), '{"rating": oops}', ""];
  const bag = await openText(t, lines.join("\n"), { format: "jsonl" });
  const report = await bag.filter((review) => review.rating < 3).report();
  assert.deepEqual([report.records, report.rejected, report.problems.length], [1, 1, 1]);
});

test("quotes prefer a theme's exact word to other words with its stem", async (t) => {
  const texts = ["Mind the carbon footprint", "It is carbonated", "Very carbonated"];
  const bag = await openRecords(
    t,
    texts.map((text) => ({ rating: 1, text })),
  );
  const { themes } = await bag.themes({ fizz: ["carbonated"] });
  assert.deepEqual(
    themes[0].quotes.map(({ text }) => text),
    [texts[1], texts[2], texts[0]],
  );
});
