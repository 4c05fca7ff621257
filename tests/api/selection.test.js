// Selections, review pages, and recipes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, parseRecipe } from "../../dist/lib/index.js";
import { assertHas } from "../support/approximate.js";
import { generateReviews } from "../support/planted-reviews.js";
import { openRecords, toJsonLines } from "../support/records.js";

const reviews = generateReviews({ count: 1500 });
const getDay = (review) => new Date(review.unixReviewTime * 1000).toISOString().slice(0, 10);
const getUsers = (page) => page.reviews.map(({ user }) => user);

test("each key of a selection filters by its role", async (t) => {
  const bag = await openRecords(t, reviews);
  const [from, to] = [getDay(reviews[300]), getDay(reviews[900])];
  const cases = [
    [{ ratings: [], products: [], values: { asin: [] }, search: "", phrases: [] }, () => true],
    [{ ratings: [1, "3"] }, (r) => r.overall === 1 || r.overall === 3],
    [{ sentiment: "neutral" }, (r) => r.overall === 3],
    [{ from, to }, (r) => getDay(r) >= from && getDay(r) <= to],
    [{ products: ["P07"], sentiment: "negative" }, (r) => r.asin === "P07" && r.overall < 3],
    [{ values: { "helpful.1": [0, 5] } }, (r) => r.helpful[1] % 5 === 0],
    [{ helpful: true }, (r) => r.helpful[0] / r.helpful[1] > 0.75],
    [{ helpful: false }, (r) => !(r.helpful[0] / r.helpful[1] > 0.75)],
    [
      { minLength: 22, maxLength: 45 },
      (r) => r.reviewText.length >= 22 && r.reviewText.length <= 45,
    ],
    [{ search: "TEAP" }, (r) => `${r.summary} ${r.reviewText}`.includes("teap")],
    [{ phrases: ["glass jars", "rusty hinge"] }, (r) => /glass jar|rusty hinge/.test(r.reviewText)],
    [{ phrases: ["teapot"] }, (r) => r.summary === "teapot", { phrasesIn: "title" }],
  ];
  for (const [selection, predicate, reading] of cases) {
    const selected = await bag.where(selection, reading).compute();
    assert.ok(selected.length > 0);
    assert.deepEqual(selected, reviews.filter(predicate), JSON.stringify(selection));
  }
});

test("pages are consecutive in every sort order, with ties in source order", async (t) => {
  const bag = await openRecords(t, reviews, { blocksize: 10_000 });
  const keys = {
    source: (r) => Number(r.reviewerID.slice(1)),
    time: (r) => r.unixReviewTime,
    rating: (r) => r.overall,
    helpful: (r) => r.helpful[0],
    length: (r) => r.reviewText.length,
  };
  const matching = reviews.filter((r) => r.reviewText.includes("smooth finish"));
  for (const [sort, key] of Object.entries(keys)) {
    for (const descending of [false, true]) {
      const sorted = matching.toSorted((a, b) => (key(a) - key(b)) * (descending ? -1 : 1));
      for (const offset of [0, 70, matching.length - 3, matching.length + 5]) {
        const page = await bag.reviews({
          phrases: ["smooth finish"],
          sort,
          descending,
          offset,
          limit: 30,
        });
        assert.equal(page.total, matching.length);
        assert.deepEqual(
          getUsers(page),
          sorted.slice(offset, offset + 30).map((r) => r.reviewerID),
        );
      }
    }
  }
});

test("reviews that lack the sort key come last either way", async (t) => {
  const rows = [
    ["a", 5],
    ["b", null],
    ["c", 1],
  ];
  const bag = await openRecords(
    t,
    rows.map(([user_id, rating]) => ({ user_id, rating, text: "Some tea" })),
  );
  assert.deepEqual(getUsers(await bag.reviews({ sort: "rating" })), ["c", "a", "b"]);
  assert.deepEqual(getUsers(await bag.reviews({ sort: "rating", descending: true })), [
    "a",
    "c",
    "b",
  ]);
});

test("match offsets are UTF-16 indices, in any script and letter case", async (t) => {
  const text = "😀 Ⱥ ÉTÉ: it doesn’t taste good. Tasted good<br />once, l'été";
  const bag = await openRecords(t, [
    { rating: 1, title: "Été", text },
    { rating: 5, title: "Tea", text: "Other words" },
  ]);
  const getMatches = async (options) => {
    const {
      total,
      reviews: [{ title, matches }],
    } = await bag.reviews(options);
    assert.equal(total, 1);
    return [
      ...matches.title.map((span) => title.slice(...span)),
      ...matches.text.map((span) => text.slice(...span)),
    ];
  };
  assert.deepEqual(await getMatches({ search: "été" }), ["Été", "ÉTÉ", "été"]);
  assert.deepEqual(await getMatches({ search: "DOESN'T" }), ["doesn’t"]);
  assert.deepEqual(await getMatches({ phrases: ["tastes good"] }), ["Tasted good"]);
  assert.deepEqual(await getMatches({ phrases: ["tastes good"], search: "good" }), [
    "good",
    "Tasted good",
  ]);
});

test("a recipe's roles, steps, selection, stopwords and themes all apply", async () => {
  const rows = reviews.map(({ overall, reviewText, helpful }) => ({
    x: overall,
    y: reviewText,
    z: helpful,
  }));
  const recipe = {
    version: 1,
    read: { fields: { rating: "x", text: "y" } },
    steps: [{ derive: "votes", from: "z.1" }, { drop: ["z"] }],
    selection: { sentiment: "negative", values: { votes: [1, 2] } },
    stopwords: { add: ["lid"] },
    themes: { Hinges: ["rusty hinge"] },
  };
  const selected = rows.filter(({ x, z }) => x < 3 && [1, 2].includes(z[1]));
  const report = await analyze(toJsonLines(rows), { recipe: JSON.stringify(recipe) });
  const hinges = selected.filter(({ y }) => y.includes("rusty hinge")).length;
  assertHas(report, {
    records: selected.length,
    themes: { themes: [{ name: "Hinges", reviews: hinges }] },
  });
  assert.ok(report.phrases.all.every(({ phrase }) => !phrase.endsWith(" lid")));

  const overridden = await analyze(toJsonLines(rows), { recipe, stopwords: {} });
  assert.equal(overridden.phrases.all[0].phrase, "leaking lid");
});

test("an invalid recipe is rejected with the path of the invalid key", () => {
  const cases = [
    ["{ version: 1", /not JSON/],
    [null, /recipe\.version must be 1/],
    [{ version: 2, novelty: true }, /recipe\.version must be 1, not 2/],
    [{ version: 1, filters: {} }, /recipe has no "filters"\. It takes .*selection/],
    [{ version: 1, selection: { from: "2023-02-30" } }, /recipe\.selection\.from must be a day/],
    [{ version: 1, selection: { ratings: 5 } }, /recipe\.selection\.ratings must be a list/],
    [
      { version: 1, themes: { Taste: ["bland", 3] } },
      /recipe\.themes\.Taste\[1\] must be a string/,
    ],
    [{ version: 1, read: { fields: { stars: "x" } } }, /recipe\.read\.fields has no "stars"/],
    [{ version: 1, steps: [{ derive: "n" }] }, /recipe\.steps\[0\] must be one of/],
    [{ version: 1, textRules: "spacy" }, /"default", "nltk"/],
  ];
  for (const [recipe, message] of cases)
    assert.throws(() => parseRecipe(recipe), { code: "invalid-recipe", message });
});

test("an unknown selection key or an invalid option throws", async (t) => {
  const bag = await openRecords(t, reviews);
  const calls = [
    () => bag.where({ rating: [1] }),
    () => bag.compare({ a: { product: "P01" } }),
    () => bag.complaints({ k: -1 }),
    () => bag.trends({ since: "last week" }),
    () => bag.report({ include: ["complaint"] }),
  ];
  for (const call of calls) assert.throws(call, { code: "invalid-argument" });
  await assert.rejects(
    bag
      .where({ values: { assin: ["P01"] } })
      .count()
      .compute(),
    { code: "unknown-field" },
  );
});

test("a review must have a phrase of each list", async (t) => {
  const texts = ["Late parcel.", "Late refund.", "Quick refund.", "Late, and no apology. Rude."];
  const bag = await openRecords(
    t,
    texts.map((text) => ({ rating: 1, text })),
  );
  const selection = { phrases: ["late"], andPhrases: [["refund", "rude"], []] };
  const selected = bag.apply(parseRecipe({ version: 1, selection }));
  assert.deepEqual(await selected.pluck("text").compute(), [texts[1], texts[3]]);
});
