// The analyses on small inputs and edge cases.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, col, count, open } from "../../dist/lib/index.js";
import { assertHas } from "../support/approximate.js";
import { corpusPath, createTempFile, needsCorpus } from "../support/files.js";
import { generateReviews } from "../support/planted-reviews.js";
import { openRecords } from "../support/records.js";

const TESTED_ANALYSES = ["complaints", "compare", "trends", "ranking", "helpfulness"];
const LONG_TEXT = "The kettle stopped heating after two weeks, and nobody answered my letters.";

/** A review with the field names of Amazon's files. */
const createReview = (reviewerID, asin, reviewText, more) => ({
  reviewerID,
  asin,
  reviewText,
  overall: 2,
  unixReviewTime: 1_600_041_600,
  ...more,
});

test("enoughData is false with too few reviews or missing roles", async (t) => {
  const few = await openRecords(t, generateReviews({ count: 4 }));
  const textless = await openRecords(
    t,
    generateReviews({ count: 200 }).map(({ overall }) => ({ overall })),
  );
  const others = await openRecords(t, [{ height: 180 }, { height: 165 }]);
  for (const bag of [few, few.where({ ratings: [9] }), textless, others]) {
    const report = await bag.report({ include: [...TESTED_ANALYSES, "timeline", "duplicates"] });
    assert.deepEqual(
      TESTED_ANALYSES.filter((name) => report[name].enoughData),
      [],
    );
    assertHas(report, {
      complaints: { complaints: [] },
      ranking: { best: [] },
      duplicates: { duplicates: 0 },
    });
  }
});

test("the default report has only the default keys, and orders ratings by score", async () => {
  const report = await analyze(
    createTempFile("a.csv", "rating,text\n10/10,Fine tea\n9/10,Fine tea\n2/10,Weak tea\n,Tea\n"),
  );
  assert.deepEqual(
    Object.keys(report).sort().join(" "),
    "describe fields files partial phrases problems ratings records rejected reviews scale sentiment threads",
  );
  assertHas(report, {
    records: 4,
    ratings: ["2/10", "9/10", "10/10"].map((value) => ({ value, count: 1 })),
    sentiment: { negative: 1, neutral: 0, positive: 2 },
    describe: { rating: { count: 3, mean: 7 }, helpfulness: undefined, length: { min: 3, max: 8 } },
    phrases: {
      positive: [{ phrase: "fine tea", reviews: 2 }],
      negative: [{ phrase: "weak tea", reviews: 1 }],
    },
  });
});

test("missing and implausible dates are counted outside the periods", async (t) => {
  const dates = [
    "2020-01-31",
    "2020-03-01",
    "2020-03-31",
    "2020-03-31",
    "1970-01-01",
    "2999-01-01",
    null,
  ];
  const bag = await openRecords(
    t,
    dates.map((date) => ({ date, rating: 4, text: "Fine tea" })),
  );
  assertHas(await bag.timeline({ unit: "month" }), {
    undated: 1,
    implausible: 2,
    periods: [
      { start: "2020-01-01", reviews: 1, partial: true },
      { end: "2020-02-29", reviews: 0, mean: undefined },
      { reviews: 3, mean: 4, partial: false },
    ],
  });
});

test("a duplicate has the same user, or a distinctive text", async (t) => {
  const cases = [
    [1, createReview("ann", "A", LONG_TEXT), createReview("ann", "B", LONG_TEXT)],
    [1, createReview("ann", "A", "Great!"), createReview("ann", "B", "Great!")],
    [1, createReview(null, "A", LONG_TEXT), createReview(null, "B", LONG_TEXT)],
    [1, createReview("ann", "A", ""), createReview("ann", "A", "")],
    [0, createReview("ann", "A", "Great!"), createReview("bob", "A", "Great!")],
    [0, createReview(null, "A", "Great!"), createReview(null, "A", "Great!")],
    [
      0,
      createReview("Amazon Customer", "A", "Great!"),
      createReview("Amazon Customer", "A", "Great!"),
    ],
    [
      0,
      createReview("ann", "A", "Great!"),
      createReview("ann", "B", "Great!", { unixReviewTime: 1_700_006_400 }),
    ],
    [0, createReview("ann", "A", ""), createReview("ann", "B", "")],
  ];
  for (const [duplicates, ...pair] of cases) {
    const bag = await openRecords(t, [createReview("cat", "C", "Another review of it"), ...pair]);
    assert.deepEqual(await bag.duplicates(), { reviews: 3, duplicates }, JSON.stringify(pair));
    assert.equal(await bag.withoutDuplicates().count(), 3 - duplicates);
  }
});

test("without duplicates, the ranking, the group counts and the review list agree", async (t) => {
  const shared = ["ann", "bob", "cat"].flatMap((user) =>
    ["A", "A", "B"].map((id) => createReview(user, id, LONG_TEXT)),
  );
  const others = ["dan", "eve", "fay"].map((user) =>
    createReview(user, "C", LONG_TEXT, { overall: 5 }),
  );
  const bag = await openRecords(t, [...shared, ...others]);
  const unique = bag.where({ duplicates: "remove", from: "2020-01-01" });
  assert.equal(await unique.count(), 6);
  const { worst, best } = await unique.ranking();
  const expected = [
    ["A", 3],
    ["C", 3],
  ];
  assert.deepEqual(
    [...worst, ...best].map(({ key, reviews }) => [key, reviews]),
    expected,
  );
  assert.deepEqual(await unique.foldby("asin", count()).compute(), expected);
  for (const [id, total] of [...expected, ["B", 0]]) {
    assert.equal((await unique.reviews({ selection: { products: [id] } })).total, total);
  }
  assert.equal(await bag.where({ duplicates: "remove", products: ["B"] }).count(), 3);
});

test("products have their names, and a 64-bit id selects its reviews", async (t) => {
  const rows = [
    ["12345678901234567891", "Kettle", 1],
    ["12345678901234567892", "Teapot", 5],
  ];
  const lines = rows.map(([id, name, stars]) =>
    `${id},${name},${stars},It boils water\n`.repeat(3),
  );
  const bag = await open(
    createTempFile("a.csv", `product_id,product_title,rating,review_body\n${lines.join("")}`),
  );
  t.after(() => bag.close());
  const { worst } = await bag.ranking();
  assertHas(worst, [{ key: rows[0][0], name: "Kettle" }]);
  assertHas(await bag.where({ products: [worst[0].key] }).reviews({ limit: 1 }), {
    total: 3,
    reviews: [{ productName: "Kettle" }],
  });
  assertHas((await bag.ranking({ by: col("product_title").lower() })).best, [
    { key: "teapot", name: undefined },
  ]);
});

test("complaints omit phrases about the rating, and quote sentences without markup", async (t) => {
  const bad =
    "One star. Terrible!<br />😀 The &quot;new&quot; 1.5 l jug has a cracked handle &amp; more<br />Awful.";
  const reviews = generateReviews({ count: 600 }).map((review, index) =>
    review.overall < 3 && index % 2 ? { ...review, reviewText: bad } : review,
  );
  const { complaints } = await (await openRecords(t, reviews)).complaints();
  // The phrases of one repeated review are redundant, so only one is listed.
  assert.deepEqual(
    complaints
      .slice(1)
      .map(({ name }) => name)
      .filter((name) => !/leaking|rusty/.test(name)),
    [],
  );
  const [{ name, quotes }] = complaints;
  assert.equal(quotes[0].text, '😀 The "new" 1.5 l jug has a cracked handle & more');
  assert.equal(quotes[0].text.slice(...quotes[0].match), name);
});

test(
  "on real reviews, each listed phrase selects exactly the reviews that it counts",
  needsCorpus,
  async (t) => {
    const files = [
      "finefood-csv/Reviews.csv",
      "tripadvisor/british_airways.csv",
      "non-english/ru_app_reviews.csv",
    ];
    for (const file of files) {
      const bag = await open(corpusPath(file));
      t.after(() => bag.close());
      const { complaints, praise } = await bag.complaints();
      assert.deepEqual([complaints.length, praise.length], [10, 10], file);
      for (const { name, reviews, quotes } of [...complaints, ...praise]) {
        const page = await bag.reviews({ phrases: [name] });
        assert.equal(page.total, reviews, name);
        assert.ok(
          page.reviews.every(({ matches }) => matches.text.length > 0),
          name,
        );
        assert.ok(quotes.length > 0 && quotes.every(({ text }) => !/<br|&quot;/.test(text)), name);
      }
    }
  },
);
