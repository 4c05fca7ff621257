// Selections combine by intersection and negation, and every count matches its review list.
import assert from "node:assert/strict";
import { test } from "node:test";
import { intersectSelections } from "../../dist/lib/index.js";
import { assertHas } from "../support/approximate.js";
import { generateReviews } from "../support/planted-reviews.js";
import { createRandom } from "../support/random.js";
import { openRecords } from "../support/records.js";

const reviews = generateReviews({ count: 900 });
const getDay = (review) => new Date(review.unixReviewTime * 1000).toISOString().slice(0, 10);
const getMean = (rows) => rows.reduce((sum, { overall }) => sum + overall, 0) / rows.length;
const [early, late] = [getDay(reviews[200]), getDay(reviews[700])];

/** Each selection with the predicate that it stands for. */
const CONDITIONS = [
  [{ ratings: [1, 2] }, (r) => r.overall <= 2],
  [{ ratings: [2, 5] }, (r) => r.overall === 2 || r.overall === 5],
  [{ sentiment: "positive" }, (r) => r.overall > 3],
  [{ from: late }, (r) => getDay(r) >= late],
  [{ to: early }, (r) => getDay(r) <= early],
  [{ products: ["P07", "P13"] }, (r) => ["P07", "P13"].includes(r.asin)],
  [{ products: ["P13"], minLength: 30 }, (r) => r.asin === "P13" && r.reviewText.length >= 30],
  [{ maxLength: 25 }, (r) => r.reviewText.length <= 25],
  [{ phrases: ["leaking lid"] }, (r) => r.reviewText.includes("leaking lid")],
  [{ not: { helpful: true } }, (r) => !(r.helpful[0] / r.helpful[1] > 0.75)],
  [{ not: { all: [{ ratings: [5] }, { to: late }] } }, (r) => r.overall < 5 || getDay(r) > late],
  [{ ratings: [], search: "" }, () => true],
];

test("an intersection selects the reviews that meet every condition", async (t) => {
  const [bag, random] = [await openRecords(t, reviews), createRandom(1)];
  for (let run = 0; run < 60; run++) {
    const chosen = [0, 1, 2].map(() => random.pick(CONDITIONS));
    const selection = intersectSelections(...chosen.map(([selection]) => selection));
    const expected = reviews.filter((review) => chosen.every(([, holds]) => holds(review)));
    assert.deepEqual(await bag.where(selection).compute(), expected, JSON.stringify(selection));
  }
});

test("intersectSelections merges disjoint keys and omits repeats", () => {
  const [low, five] = [{ ratings: [1, 2] }, { ratings: [5] }];
  assert.deepEqual(intersectSelections(low, { search: "tea" }, low), { ...low, search: "tea" });
  assert.deepEqual(intersectSelections({ ...low, all: [five] }, five), { ...low, all: [five] });
});

test("an intersection never restores a duplicate", async (t) => {
  const copies = reviews.slice(0, 50).map((review) => ({ ...review, asin: "COPY" }));
  const bag = await openRecords(t, [...reviews, ...copies]);
  const parts = [{ duplicates: "remove" }, { products: ["COPY"] }];
  assert.equal(await bag.where(intersectSelections(...parts)).count(), 0);
  assert.equal(await bag.where(intersectSelections(...parts.toReversed())).count(), 50);
  await assert.rejects(bag.where({ not: parts[0] }).count().compute(), {
    code: "invalid-argument",
    message: /selection\.not cannot remove duplicates/,
  });
});

test("the complement includes reviews that lack the field", async (t) => {
  const bag = await openRecords(
    t,
    [1, 5, null].map((rating) => ({ rating, text: "Some tea" })),
  );
  assert.deepEqual(
    await bag
      .where({ not: { sentiment: "negative" } })
      .pluck("rating")
      .compute(),
    [5, null],
  );
});

test("a review page and a profile describe the selected reviews", async (t) => {
  const bag = (await openRecords(t, reviews)).where({ from: early });
  const population = reviews.filter((review) => getDay(review) >= early);
  const selection = { products: ["P13"], all: [{ phrases: ["leaking lid"] }] };
  const selected = population.filter(
    (r) => r.asin === "P13" && r.reviewText.includes("leaking lid"),
  );
  const expected = {
    share: selected.length / population.length,
    negative: selected.filter(({ overall }) => overall < 3).length,
    meanWithout: getMean(population.filter((review) => !selected.includes(review))),
  };
  const page = await bag.reviews({ selection });
  assertHas(page, { ...expected, total: selected.length, mean: getMean(selected) });
  const [{ text, matches }] = page.reviews;
  assert.equal(text.slice(...matches.text[0]), "leaking lid");
  assertHas(await bag.profile(selection), {
    reviews: population.length,
    topic: { ...expected, reviews: selected.length, meanWith: getMean(selected), selection },
  });
});

test("each complaint and theme has a selection of exactly its reviews", async (t) => {
  const bag = await openRecords(t, reviews);
  const { complaints } = await bag.complaints();
  const nltk = await bag.complaints({ textRules: "nltk" });
  const { themes } = await bag.themes({ Faults: ["leaking lid", "rusty hinge"], Empty: [] });
  assert.ok(complaints.length > 0 && nltk.complaints.length > 0);
  for (const { name, selection, reviews } of [...complaints, ...nltk.complaints, ...themes]) {
    assert.equal(await bag.where(selection).count(), reviews, name);
  }
});

test("reversed ranges and excessive nesting are rejected", async (t) => {
  const bag = await openRecords(t, reviews);
  const cyclic = {};
  cyclic.not = cyclic;
  for (const [selection, message] of [
    [{ from: "2024-06-02", to: "2024-06-01" }, /selection\.to must be on or after from/],
    [{ all: [{ minLength: 9, maxLength: 8 }] }, /selection\.all\[0\]\.maxLength must be at least/],
    [cyclic, /at most 32 deep/],
  ]) {
    assert.throws(() => bag.where(selection), { code: "invalid-argument", message });
  }
});
