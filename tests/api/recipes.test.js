// Recipes: compatibility, detection, pinned inference and the order of steps.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { analyze, isRecipe, open, parseRecipe, pinRecipe } from "../../dist/lib/index.js";
import { createTempFile, fixturePath } from "../support/files.js";
import { generateReviews } from "../support/planted-reviews.js";
import { openRecords, toJsonLines } from "../support/records.js";

const savedText = readFileSync(fixturePath("analysis/recipe-0.5.0.json"), "utf8");

test("a recipe of version 0.5.0 with every key selects the same records", async (t) => {
  const originals = generateReviews().map((review) => ({ ...review, channels: ["shop", "web"] }));
  const records = [...originals, ...originals.map((review) => ({ ...review, asin: "COPY" }))];
  const isSelected = ({ overall, unixReviewTime, helpful: [up, all], reviewText, summary }) =>
    overall <= 3 &&
    unixReviewTime >= Date.UTC(2021, 2, 1) / 1000 &&
    unixReviewTime < Date.UTC(2023, 0, 1) / 1000 &&
    all <= 4 &&
    up / all > 0.5 &&
    reviewText.length >= 40 &&
    reviewText.length <= 200 &&
    /leaking lid|rusty hinge/.test(reviewText) &&
    /\b(lid|kettle)\b/.test(`${summary} ${reviewText}`);
  const isListed = ({ asin }) => ["P00", "P07", "P13"].includes(asin);
  // The first copy among the listed products is the original if that is listed, else the copy.
  const firstCopies = [
    ...originals.filter(isListed),
    ...originals.filter((review) => !isListed(review)).map((r) => ({ ...r, asin: "COPY" })),
  ];
  const expected = firstCopies.filter(isSelected).map(({ reviewerID, asin, helpful, summary }) => ({
    reviewerID,
    asin,
    channels: "web",
    voteCount: helpful[1],
    titleLength: summary.length,
  }));
  assert.ok(expected.length > 50);

  const recipe = parseRecipe(savedText);
  const bag = await openRecords(t, records, recipe.read);
  assert.deepEqual(await bag.apply(recipe).compute(), expected);
  const report = await analyze(toJsonLines(records), { recipe: savedText });
  assert.equal(report.reviews, expected.length);
  assert.deepEqual(
    report.themes.themes.map(({ name }) => name),
    ["Leaks", "Hinges"],
  );
});

test("a step or a condition can read a field that the recipe drops", async (t) => {
  const bag = await openRecords(t, [
    { title: "Dune", status: "read", tags: ["a", "b"] },
    { title: "Emma", status: "new", tags: ["c"] },
  ]);
  const selection = { values: { status: ["read"] } };
  for (const [steps, expected] of [
    [[{ drop: ["status", "tags"] }], [{ title: "Dune" }]],
    [
      [{ select: ["title"] }, { derive: "n", from: "tags", length: true }],
      [{ title: "Dune", n: 2 }],
    ],
    [
      [{ drop: ["title", "status"] }, { derive: "title", from: "tags.0" }, { drop: ["tags"] }],
      [{ title: "a" }],
    ],
    [
      [{ select: ["tags"] }, { explode: "tags" }],
      [{ tags: "a" }, { tags: "b" }],
    ],
  ]) {
    assert.deepEqual(await bag.apply({ version: 1, steps, selection }).compute(), expected);
  }
});

test("isRecipe decides by content", () => {
  const recipes = [
    savedText,
    `\ufeff${savedText}`,
    { version: 1 },
    { version: 2, selection: {}, themes: {}, extra: 1 },
  ];
  const others = [
    "",
    "rating,text",
    "[]",
    null,
    { version: "2.1", text: "Fine" },
    { version: 1, rating: 5, text: "Fine", language: "en" },
  ];
  assert.deepEqual(
    recipes.filter((source) => !isRecipe(source)),
    [],
  );
  assert.deepEqual(others.filter(isRecipe), []);
});

test("a pinned recipe reads an ambiguous file by the scale and date order of the first", async (t) => {
  const createCsv = (name, rows) =>
    createTempFile(name, `rating,date,text\n${rows.map((row) => `${row},Fine tea\n`).join("")}`);
  const first = await open(
    createCsv("may.csv", ["10,25/05/2024", "8,13/05/2024", "7,02/05/2024", "2,01/05/2024"]),
  );
  t.after(() => first.close());
  const recipe = pinRecipe({ version: 1 }, await first.source());
  const june = createCsv("june.csv", ["4,01/06/2024", "3,02/06/2024"]);
  const report = await analyze(june, { recipe: JSON.stringify(recipe), include: ["timeline"] });
  assert.deepEqual([report.scale.max, report.sentiment.negative], [10, 2]);
  assert.deepEqual(
    report.timeline.periods.map(({ start }) => start),
    ["2024-06-01", "2024-06-02"],
  );
});

test("a recipe with reversed dates or an impossible scale is invalid", () => {
  for (const recipe of [
    { version: 1, selection: { from: "2024-06-02", to: "2024-06-01" } },
    { version: 1, read: { scale: { min: 5, max: 1 } } },
  ]) {
    assert.throws(() => parseRecipe(recipe), { code: "invalid-recipe" });
  }
});
