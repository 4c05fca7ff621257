// flatten(field) on nested records, and the roles of reviews through it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { col, role } from "../../dist/lib/index.js";
import { openRecords } from "../support/records.js";

const createReview = (rating, tags) => ({ rating, text: `It deserves ${rating} stars`, tags });
const PRODUCTS = [
  { sku: "a", data: { page: 1, reviews: [createReview(5, ["x", "y"]), createReview(1, ["x"])] } },
  { sku: "b", data: { page: 2, reviews: [] } },
  { sku: "c", data: { page: 3, reviews: [createReview(4, ["x", "y", "y"])] } },
];
const USERS = PRODUCTS.map(({ sku, data }) => ({
  user: sku,
  colors: ["red", "blue"],
  history: data.reviews,
}));
const USER_FIELDS = { rating: "history[].rating", text: "history[].text", user: "user" };

test("a list inside an object moves to a field whose paths work", async (t) => {
  const flat = (await openRecords(t, PRODUCTS)).flatten("data.reviews");
  assert.deepEqual(await flat.take(1), [
    { sku: "a", data: { page: 1 }, "data.reviews": createReview(5, ["x", "y"]) },
  ]);
  for (const bag of [flat, flat.drop("data"), flat.derive({ data: 0 }), flat.map((r) => r)]) {
    assert.deepEqual(await bag.pluck("data.reviews.rating").compute(), [5, 1, 4]);
  }
  assert.deepEqual(await flat.pluck("data.page").compute(), [1, 1, 3]);
  assert.equal(await flat.flatten("data.reviews.tags").count(), 6);
});

test("expand gives each key of an element a column", async (t) => {
  const bag = await openRecords(t, USERS, { fields: USER_FIELDS });
  const flat = bag.drop("colors").flatten("history", { expand: true, keepEmpty: true });
  const frame = await flat.toDataFrame();
  assert.deepEqual(frame.columns, ["user", "history.rating", "history.text", "history.tags"]);
  assert.deepEqual(await flat.map(role("rating")).compute(), [5, 1, null, 4]);
});

test("records with an empty list are counted, or kept on request", async (t) => {
  const bag = await openRecords(t, [{ tags: [] }, { tags: ["x"] }, {}, { tags: [] }], {
    blocksize: 16,
  });
  const strays = [];
  assert.equal(
    await bag
      .flatten("tags")
      .count()
      .compute({ onStray: (stray) => strays.push(stray) }),
    1,
  );
  assert.deepEqual(strays, [
    { expression: 'col("tags")', needed: "non-empty lists", count: 3, example: "[]" },
  ]);
  assert.deepEqual(await bag.flatten("tags", { keepEmpty: true }).pluck("tags").compute(), [
    null,
    "x",
    null,
    null,
  ]);
  assert.throws(() => bag.flatten("tags", { keep: true }), /"keep"/);
});

test("roles survive dropping, renaming or not selecting their fields", async (t) => {
  const bag = await openRecords(t, USERS, { fields: USER_FIELDS });
  const variants = [
    bag.drop("history"),
    bag.select("colors"),
    bag.drop("user").flatten("history"),
    bag.rename({ history: "items" }).flatten("items"),
    bag.flatten("history").drop("history", "user"),
  ];
  for (const variant of variants) {
    const roles = await variant
      .perReview()
      .map([role("user"), role("rating")])
      .compute();
    assert.deepEqual(roles, [
      ["a", 5],
      ["a", 1],
      ["c", 4],
    ]);
  }
  assert.deepEqual(await bag.select("user").perReview().take(1), [{ user: "a" }]);
});

test("flattening another list does not multiply reviews", async (t) => {
  const bag = await openRecords(t, USERS, { fields: USER_FIELDS });
  const tags = bag.flatten("history").flatten("history.tags");
  assert.equal(await tags.count(), 6);
  for (const variant of [tags, bag.flatten("colors"), tags.flatten("colors")]) {
    assert.deepEqual(await variant.perReview().map(role("rating")).compute(), [5, 1, 4]);
  }
  const tagged = tags.filter(col("history.tags").eq("y")).perReview();
  assert.deepEqual(await tagged.map(role("rating")).compute(), [5, 4]);
});
