// The analyses against pandas and SciPy, and on data with planted effects.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { analyze, col, compute } from "../../dist/lib/index.js";
import { assertHas } from "../support/approximate.js";
import { fixturePath } from "../support/files.js";
import { generateReviews, shuffleReviews } from "../support/planted-reviews.js";
import { openRecords, toJsonLines } from "../support/records.js";

const recorded = JSON.parse(readFileSync(fixturePath("analysis/analyses.json"), "utf8"));
const getNames = (list) => list.map(({ name, phrase }) => name ?? phrase);
const include = [
  "complaints",
  "compare",
  "timeline",
  "trends",
  "ranking",
  "helpfulness",
  "duplicates",
];

test("the planted complaints and praise are all that is found, with pandas' figures", async (t) => {
  const { complaints, praise } = await (await openRecords(t, generateReviews())).complaints();
  assert.deepEqual(
    [getNames(complaints), getNames(praise)],
    [["leaking lid", "rusty hinge"], ["smooth finish"]],
  );
  assertHas(complaints[0], { ...recorded.complaint, trend: "steady" });
  assertHas(praise[0], { ...recorded.praise, products: [] });
  assertHas(
    complaints[0].products.filter(({ product }) => product === "P07"),
    [recorded.concentration],
  );
  assert.equal(complaints[0].products[0].product, "P13");
  for (const { text, match, rating } of complaints[0].quotes) {
    assert.deepEqual(
      [text, text.slice(...match), rating < 3],
      ["It has a leaking lid.", "leaking lid", true],
    );
  }
  assert.equal(complaints[0].quotes.length, 1);
});

test("a theme counts each review once, and each of its phrases separately", async (t) => {
  const { themes } = await (await openRecords(t, generateReviews())).themes({
    Faults: ["Leaking lids", "the", "rusty hinge"],
    Straws: ["paper straw"],
    Jars: ["glass jar"],
    Nothing: ["purple elephant"],
  });
  const counts = [recorded.complaint.reviews, 0, recorded.trends.rising[0].reviews];
  assertHas(themes[0], { name: "Faults", ...recorded.theme });
  assert.deepEqual(
    [themes[0].phrases[0].reviews, themes[0].phrases[1].reviews, themes[1].reviews],
    counts,
  );
  assert.deepEqual(
    themes.map(({ trend }) => trend),
    ["steady", "rising", "falling", "unknown"],
  );
  assertHas(themes[3], { reviews: 0, gap: undefined, interval: undefined, quotes: [] });
});

test("compare gives Monroe's log-odds and Fisher's p", async (t) => {
  assertHas(await (await openRecords(t, generateReviews())).compare(), recorded.compare);
});

test("compare takes any two selections, and compares a single one with its complement", async (t) => {
  const bag = await openRecords(t, generateReviews());
  const a = { from: "2022-08-01" };
  const [rest, nested, byExpression] = await compute([
    bag.compare({ a }),
    bag.compare({ a, b: {} }),
    bag.compare({ b: col("unixReviewTime").lt(Date.parse(a.from) / 1000) }),
  ]);
  assert.deepEqual([getNames(rest.a), getNames(rest.b)], [["paper straw"], ["glass jar"]]);
  assert.deepEqual(nested, rest);
  assert.deepEqual(byExpression, rest);
});

test("trends finds the planted changes and their days, whatever the volume does", async (t) => {
  const bag = await openRecords(t, generateReviews());
  assertHas(await bag.trends({ since: "2022-08-01" }), recorded.trends);
  const { rising, falling } = await bag.trends();
  const getTimestamp = (index) => generateReviews()[index].unixReviewTime * 1000;
  assert.deepEqual([getNames(rising), getNames(falling)], [["paper straw"], ["glass jar"]]);
  assert.ok(Math.abs(Date.parse(rising[0].since) - getTimestamp(3000)) <= 86_400_000);
  assert.ok(Math.abs(Date.parse(falling[0].since) - getTimestamp(2000)) <= 86_400_000);
});

test("reviews that only grow longer produce no trend", async (t) => {
  const reviews = shuffleReviews(generateReviews(), 1).map((review, index, all) => {
    const more = review.unixReviewTime > Date.UTC(2022, 5) / 1000 ? [1, 2, 3] : [];
    return {
      ...review,
      reviewText: [0, ...more].map((by) => all[(index + by) % all.length].reviewText).join(" "),
    };
  });
  assertHas(await (await openRecords(t, reviews)).trends(), {
    enoughData: true,
    rising: [],
    falling: [],
  });
});

test("periods agree with pandas, and the first and last are marked as partial", async (t) => {
  const bag = await openRecords(t, generateReviews());
  const { periods } = await bag.timeline({ unit: "quarter" });
  assertHas(periods, recorded.quarters);
  assert.deepEqual(
    periods.filter(({ partial }) => partial),
    [periods[0], periods.at(-1)],
  );
  assertHas((await bag.timeline({ unit: "week" })).periods.slice(-3), recorded.lastWeeks);
  assert.equal((await bag.timeline()).unit, "month");
});

test("the ranking agrees with an analysis of variance, and a group of one review is not ranked first", async (t) => {
  const ranking = await (await openRecords(t, generateReviews())).ranking({ k: 3 });
  assertHas(ranking, recorded.ranking);
  const significant = [...ranking.best, ...ranking.worst].filter((group) => group.significant);
  assert.deepEqual(
    significant.map(({ key }) => key),
    ["P02", "P13"],
  );

  const singleReviews = [1, 5].map((overall) => ({
    ...generateReviews()[0],
    asin: `single ${overall}`,
    overall,
  }));
  const { best, worst } = await (
    await openRecords(t, [...generateReviews(), ...singleReviews])
  ).ranking({
    minReviews: 1,
  });
  assert.deepEqual([best[0].key, worst[0].key], ["P02", "P13"]);
});

test("helpfulness agrees with pandas", async (t) => {
  assertHas(await (await openRecords(t, generateReviews())).helpfulness(), recorded.helpfulness);
});

test("with ratings and dates shuffled, findings stay within the error rate", async (t) => {
  const [runs, reviews] = [40, generateReviews({ count: 1500 })];
  const findingCounts = { complaints: 0, compare: 0, trends: 0, ranking: 0 };
  for (let seed = 1; seed <= runs; seed++) {
    const bag = await openRecords(t, shuffleReviews(reviews, seed));
    const { complaints, compare, trends, ranking } = await bag.report({ include, phrases: 0 });
    assert.ok([complaints, compare, trends, ranking].every(({ enoughData }) => enoughData));
    findingCounts.complaints += complaints.complaints.length + complaints.praise.length > 0;
    findingCounts.compare += compare.a.length + compare.b.length > 0;
    findingCounts.trends += trends.rising.length + trends.falling.length > 0;
    findingCounts.ranking += [...ranking.best, ...ranking.worst].some((group) => group.significant);
  }
  assert.ok(
    Object.values(findingCounts).every((count) => count <= 0.05 * runs),
    JSON.stringify(findingCounts),
  );
});

test("threads, memory and partition size do not affect results", async () => {
  const reviews = generateReviews().map((review, index) => ({
    ...review,
    asin: index % 2 ? review.asin : `X${index}`,
  }));
  const file = toJsonLines([...reviews, ...reviews.slice(0, 300)]);
  const options = { include, themes: { Faults: ["leaking lid", "rusty hinge"] } };
  const { threads: _, ...expected } = await analyze(file, { ...options, threads: 1 });
  assert.equal(expected.duplicates.duplicates, 300);
  assert.deepEqual(JSON.parse(JSON.stringify(expected)), expected);
  assertHas(
    await analyze(file, { ...options, threads: 2, memoryBudget: 100_000, blocksize: 20_000 }),
    expected,
  );
});

test("more products than fit the budget are ranked exactly", async (t) => {
  const singles = Array.from({ length: 60_000 }, (_, id) => ({ asin: `X${id}`, overall: 4 }));
  const reviews = generateReviews().flatMap((review, index) => [
    review,
    ...singles.slice(15 * index, 15 * index + 15),
  ]);
  const bag = await openRecords(t, reviews, { memoryBudget: 100_000, blocksize: 200_000 });
  const summarizeFirst = (list) =>
    list.map(({ key, reviews, mean }) => ({ key, reviews, mean })).slice(0, 1);
  const { best, worst } = recorded.ranking;
  assertHas(await bag.ranking({ k: 1 }), {
    groups: 60_030,
    ranked: 30,
    best: summarizeFirst(best),
    worst: summarizeFirst(worst),
  });
});
