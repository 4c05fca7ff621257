// `recordsWhere` filters reviews and leaves nested records nested.
import assert from "node:assert/strict";
import { test } from "node:test";
import { col, open } from "../../dist/lib/index.js";
import { openRecords } from "../support/records.js";

const createReview = (rating, user) => ({
  rating,
  user,
  text: `A review by ${user} with ${rating} stars`,
});
const [ann, bob, cat, dan] = [
  createReview(5, "ann"),
  createReview(1, "bob"),
  createReview(2, "cat"),
  createReview(4, "dan"),
];
const books = [
  { id: 1, reviews: [ann, bob, cat], status: "read" },
  { id: 2, reviews: [], status: "read" },
  { id: 3, reviews: [dan], status: "new" },
  { id: 4, reviews: [dan, bob], status: "read" },
];

test("a review list keeps its selected reviews, and a record without any is dropped", async (t) => {
  const bag = await openRecords(t, books);
  const negative = bag.recordsWhere({ sentiment: "negative" });
  assert.deepEqual(await negative.compute(), [
    { ...books[0], reviews: [bob, cat] },
    { ...books[3], reviews: [bob] },
  ]);
  const { records, reviews } = await negative.report({ phrases: 0 });
  assert.deepEqual([records, reviews], [2, await bag.where({ sentiment: "negative" }).count()]);
});

test("a condition on the record keeps it whole, even without reviews", async (t) => {
  const bag = await openRecords(t, books);
  assert.deepEqual(
    await bag
      .recordsWhere({ values: { status: ["read"] } })
      .drop("status")
      .compute(),
    books.filter(({ status }) => status === "read").map(({ id, reviews }) => ({ id, reviews })),
  );
  assert.deepEqual(await bag.recordsWhere({ ratings: [3] }).compute(), []);
});

test("duplicates are removed from the lists", async (t) => {
  const dated = books.map((book) => ({
    ...book,
    reviews: book.reviews.map((review) => ({ ...review, date: "2024-05-01" })),
  }));
  const bag = await openRecords(t, dated);
  assert.deepEqual(await bag.recordsWhere({ duplicates: "remove" }).compute(), dated.slice(0, 3));
});

test("lists inside objects and inside other lists are filtered in place", async (t) => {
  const wrap = (id, ...lists) => ({
    id,
    data: { editions: lists.map((reviews) => ({ year: 2020, reviews })), kind: "book" },
  });
  const bag = await openRecords(t, [wrap(1, [ann, bob], [dan], [cat]), wrap(2, [dan, ann])]);
  assert.deepEqual(await bag.recordsWhere({ sentiment: "negative" }).compute(), [
    wrap(1, [bob], [cat]),
  ]);
});

test("flat records are filtered as by where", async (t) => {
  const bag = await openRecords(t, [ann, bob, cat, dan]);
  assert.deepEqual(await bag.recordsWhere({ ratings: [1, 4] }).compute(), [bob, dan]);
});

test("a field derived from a flat file alone is not unknown in a nested one", async (t) => {
  const nested = JSON.stringify({ profile: "north", history: [ann, bob] });
  const bag = await open([
    new File(["product,rating,text\nMug,4,A sturdy mug\nCup,2,A thin cup\n"], "flat.csv"),
    new File([`${nested}\n${nested}\n`], "nested.jsonl"),
  ]);
  t.after(() => bag.close());
  const derived = bag.derive({ size: col("product").length() });
  assert.equal((await derived.report({ phrases: 0 })).reviews, 6);
});
