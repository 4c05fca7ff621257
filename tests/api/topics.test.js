import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import {
  addTopic,
  analyze,
  hideTopic,
  mergeTopics,
  open,
  renameTopic,
} from "../../dist/lib/index.js";
import { corpusPath, createTempDirectory, needsCorpus, projectPath } from "../support/files.js";
import { generateHotelReviews } from "../support/hotel-reviews.js";
import { createRandom } from "../support/random.js";
import { openRecords } from "../support/records.js";

const REVIEWS = generateHotelReviews({ count: 900 });
const needsModels = { skip: !existsSync(projectPath("dist/models")) && "there is no dist/models" };

const getIds = (reviews, problem) =>
  reviews.filter((review) => review.problem === problem).map(({ id }) => id);
const selectIds = (bag, selection) => bag.where(selection).pluck("id").compute();
const findTopic = (topics, name) => topics.find((topic) => topic.name === name);
const listNames = (topics) => topics.map(({ name }) => name);
const withoutRatings = (reviews) => reviews.map(({ id, text }) => ({ id, text }));

/** The fields that `withTopics` adds to one text, under the definitions of the hotel reviews. */
async function classifyText(t, text, rating) {
  const { definitions } = await (await openRecords(t, REVIEWS)).topics().compute();
  const bag = await openRecords(t, [{ rating, text }], { scale: { min: 1, max: 5 } });
  const [{ complaints, praise, requests }] = await bag.withTopics({ definitions }).compute();
  return { complaints, praise, requests };
}

test("each aspect has exactly the reviews that were generated for it", async (t) => {
  const bag = await openRecords(t, REVIEWS);
  const { complaints, praise, negative, sentimentInferred } = await bag.topics().compute();
  assert.equal(sentimentInferred, false);
  assert.equal(negative, REVIEWS.filter((review) => review.problem).length);
  for (const name of ["Noise", "Bathroom", "Parking"]) {
    const [topic, expected] = [findTopic(complaints, name), getIds(REVIEWS, name)];
    assert.deepEqual(await selectIds(bag, topic.selection), expected);
    assert.equal(topic.reviews, expected.length);
    assert.equal(topic.sideShare, expected.length / negative);
    assert.equal(topic.meanWith, 1);
  }
  assert.ok(listNames(praise).includes("Breakfast and dining"));
  assert.ok(findTopic(complaints, "Bathroom").keywords.includes("shower"));
});

test("a topic in varied wording that the catalogue lacks is discovered", async (t) => {
  const bag = await openRecords(t, REVIEWS);
  const { complaints } = await bag.topics().compute();
  const discovered = complaints.filter(({ name }) => /pigeon|bird/i.test(name));
  assert.equal(discovered.length, 1, listNames(complaints).join());
  const [ids, expected] = [
    await selectIds(bag, discovered[0].selection),
    getIds(REVIEWS, "Pigeons"),
  ];
  assert.deepEqual(
    ids.filter((id) => !expected.includes(id)),
    [],
  );
  // No single word is in more than a third of them.
  assert.ok(ids.length >= 0.7 * expected.length, `${ids.length} of ${expected.length}`);
});

test("clauses are classified separately", async (t) => {
  const cases = [
    ["Great room, but noisy.", 4, { complaints: ["Noise"], praise: ["Rooms"], requests: [] }],
    ["The bed was not comfortable.", 4, { complaints: ["Beds"], praise: [], requests: [] }],
    [
      "The breakfast was not bad.",
      4,
      { complaints: [], praise: ["Breakfast and dining"], requests: [] },
    ],
    ["Awful. I returned it. Never again!", 1, { complaints: [], praise: [], requests: [] }],
    [
      "Lovely view, but the wifi was awful.",
      2,
      { complaints: ["Wi-Fi and internet"], praise: [], requests: [] },
    ],
  ];
  for (const [text, rating, expected] of cases) {
    const actual = await classifyText(t, text, rating);
    assert.deepEqual(actual.complaints, expected.complaints, text);
    if (rating > 3) assert.deepEqual(actual, expected, text);
  }
  assert.deepEqual((await classifyText(t, "Please add a gym.", 5)).requests, ["Facilities"]);
});

test("quotes and review pages mark the clause", async (t) => {
  const text =
    "We liked the hotel. Great room, but the <b>street</b> was far too noisy for us! Bye.";
  const bag = await openRecords(t, [
    ...REVIEWS.filter(({ problem }) => !problem),
    { rating: 2, text },
  ]);
  const topic = findTopic((await bag.topics().compute()).complaints, "Noise");
  const [quote] = topic.quotes;
  assert.match(quote.text.slice(...quote.match), /^(but the street )?was far too noisy for us$/);
  const { reviews } = await bag.reviews({ selection: topic.selection }).compute();
  assert.match(text.slice(...reviews[0].matches.text[0]), /was far too noisy for us$/);
});

test("coverage selects the negative reviews without a listed complaint", async (t) => {
  for (const records of [REVIEWS, withoutRatings(REVIEWS)]) {
    const bag = await openRecords(t, records);
    const { complaints, coverage, negative } = await bag.topics({ k: 1 }).compute();
    const remaining = await selectIds(bag, coverage.selection);
    const listed = await selectIds(bag, complaints[0].selection);
    assert.equal(complaints.length, 1);
    assert.equal(remaining.length, coverage.remaining);
    assert.equal(coverage.reviews + coverage.remaining, negative);
    assert.ok(remaining.length > 0 && remaining.every((id) => !listed.includes(id)));
  }
});

test("without ratings, sentiment is inferred and rating figures are absent", async (t) => {
  const bag = await openRecords(t, withoutRatings(REVIEWS));
  const result = await bag.topics().compute();
  const parking = findTopic(result.complaints, "Parking");
  assert.deepEqual(await selectIds(bag, parking.selection), getIds(REVIEWS, "Parking"));
  assert.deepEqual([result.sentimentInferred, result.mean], [true, undefined]);
  assert.deepEqual([parking.negative, parking.gap], [0, undefined]);
  const rows = await bag.withTopics({ inferredSentiment: true }).compute();
  for (const { id, problem } of REVIEWS.filter((review) => review.problem !== "Pigeons")) {
    assert.equal(rows[id].inferredSentiment, problem ? "negative" : "positive", rows[id].text);
  }
});

test("a derivation does not lend its polarity to its root", async (t) => {
  const texts = ["The flavor was odd.", "It was flavorful."];
  const bag = await openRecords(
    t,
    texts.map((text) => ({ text })),
  );
  const sentiments = await bag
    .withTopics({ inferredSentiment: true })
    .pluck("inferredSentiment")
    .compute();
  assert.deepEqual(sentiments, ["negative", "positive"]);
});

test("inferred sentiment agrees with real ratings", needsCorpus, async (t) => {
  const source = await open(corpusPath("yelp/yelp_kaggle.csv"));
  t.after(() => source.close());
  const reviews = await source.compute();
  const bag = await openRecords(t, withoutRatings(reviews));
  const sentiments = await bag
    .withTopics({ inferredSentiment: true })
    .pluck("inferredSentiment")
    .compute();
  const computeRecall = (ratings, expected) => {
    const actual = sentiments.filter((_, index) => ratings.includes(reviews[index].stars));
    return actual.filter((sentiment) => sentiment === expected).length / actual.length;
  };
  const accuracy = (computeRecall([1, 2], "negative") + computeRecall([4, 5], "positive")) / 2;
  assert.ok(accuracy >= 0.85, String(accuracy));
});

test("small, one-sided and empty inputs", async (t) => {
  const negative = REVIEWS.filter(({ problem }) => problem).slice(0, 20);
  const bag = await openRecords(t, negative, { scale: { min: 1, max: 5 } });
  const { complaints } = await bag.topics().compute();
  assert.equal(findTopic(complaints, "Noise").reviews, getIds(negative, "Noise").length);
  const empty = await bag.where({ search: "no such text" }).topics().compute();
  assert.deepEqual([empty.reviews, empty.complaints, empty.coverage.share], [0, [], 0]);
});

test("threads, partitions and the memory budget change nothing", async (t) => {
  // More reviews than the sample holds.
  const reviews = generateHotelReviews({ count: 6000 });
  const results = [];
  for (const options of [
    { threads: 1 },
    { threads: 3, blocksize: 20_000, memoryBudget: 100_000 },
  ]) {
    results.push(await (await openRecords(t, reviews, options)).topics().compute());
  }
  assert.deepEqual(results[1], results[0]);
});

test("definitions survive JSON and count another file, also from a recipe", async (t) => {
  const fitted = await (await openRecords(t, REVIEWS)).topics().compute();
  const definitions = JSON.parse(JSON.stringify(renameTopic(fitted.definitions, "Noise", "Din")));
  const nextMonth = generateHotelReviews({ count: 200, seed: 2 });
  const direct = await (await openRecords(t, nextMonth)).topics({ definitions }).compute();
  const report = await analyze(nextMonth, {
    include: ["topics"],
    recipe: { version: 1, definitions },
  });
  assert.equal(findTopic(direct.complaints, "Din").reviews, getIds(nextMonth, "Noise").length);
  assert.deepEqual(report.topics, direct);
});

test("topics can be merged, hidden and added by meaning", async (t) => {
  const bag = await openRecords(t, REVIEWS);
  let { definitions } = await bag.topics().compute();
  definitions = mergeTopics(definitions, ["Noise", "parking"], "Street");
  definitions = hideTopic(definitions, "Bathroom");
  definitions = addTopic(definitions, "Wildlife", ["sparrow", "bird"]);
  definitions = addTopic(definitions, "Volcanoes", ["lava"]);
  const { complaints } = await bag.topics({ definitions, k: 1 }).compute();
  assert.deepEqual(listNames(complaints), ["Street", "Wildlife", "Volcanoes"]);
  const [street, wildlife, volcanoes] = complaints;
  assert.equal(street.reviews, getIds(REVIEWS, "Noise").length + getIds(REVIEWS, "Parking").length);
  const texts = await bag.where(wildlife.selection).pluck("text").compute();
  assert.ok(
    texts.some((text) => !/bird/.test(text)),
    "matches words that were not given",
  );
  assert.equal(volcanoes.reviews, 0);
  assert.throws(() => hideTopic(definitions, "Nothing"), { code: "invalid-argument" });
  assert.throws(() => bag.topics({ definitions: { version: 1 } }), { code: "invalid-argument" });
});

test("withTopics writes the names to CSV", async (t) => {
  const csv = await (await openRecords(t, REVIEWS)).withTopics().toCsv();
  const [header, ...lines] = (await new Response(csv).text()).trim().split(/\r?\n/);
  assert.equal(header, "id,rating,date,text,problem,complaints,praise,requests");
  assert.match(lines[getIds(REVIEWS, "Parking")[0]], /,Parking,.*Parking/);
});

test("topicChanges finds a complaint that starts in mid-year", async (t) => {
  const getProblems = (day) => (day < 182 ? ["Noise"] : ["Noise", "Parking"]);
  const reviews = generateHotelReviews({ count: 900, getProblems });
  const bag = await openRecords(t, reviews);
  const result = await bag
    .topicChanges({ a: { to: "2024-06-30" }, b: { from: "2024-07-01" } })
    .compute();
  const later = reviews.filter(({ date }) => date >= "2024-07-01");
  const { a, b, change, interval, significant } = findTopic(result.complaints, "Parking");
  assert.deepEqual([result.a, result.b, result.changed], [900 - later.length, later.length, true]);
  assert.deepEqual([a.reviews, b.reviews, significant], [0, getIds(later, "Parking").length, true]);
  assert.equal(change, b.reviews / later.length);
  assert.ok(interval[0] > 0 && interval[0] < change && change < interval[1]);
  const byDefault = await bag.topicChanges().compute();
  assert.equal(byDefault.b, reviews.filter(({ date }) => date >= byDefault.since).length);
  const tooFew = await bag.topicChanges({ a: { to: "2023-01-01" } }).compute();
  assert.deepEqual([tooFew.enoughData, tooFew.changed, tooFew.complaints], [false, false, []]);
});

test("with shuffled dates, changes stay within the error rate", async (t) => {
  const [random, shuffleCount] = [createRandom(3), 40];
  const assignPeriods = () => Array.from({ length: shuffleCount }, () => random.below(2));
  const bag = await openRecords(
    t,
    REVIEWS.map((review) => ({ ...review, periods: assignPeriods() })),
  );
  const { definitions } = await bag.topics().compute();
  let changedCount = 0;
  for (let shuffle = 0; shuffle < shuffleCount; shuffle++) {
    const a = { values: { [`periods.${shuffle}`]: [0] } };
    const { enoughData, changed } = await bag.topicChanges({ a, definitions }).compute();
    assert.ok(enoughData);
    changedCount += Number(changed);
  }
  // At a rate of 5%, more than 5 of 40 has a probability of 1.4%.
  assert.ok(changedCount <= 5, `${changedCount} of ${shuffleCount}`);
});

const GERMAN = [
  "Der Akku von dem Handy ist leider sehr schlecht und nach einer Stunde leer.",
  "Die Akkulaufzeit ist eine Katastrophe, aber die Kamera ist hervorragend.",
  "Das Telefon ist schön, aber der Bildschirm ist nicht gut.",
].map((text) => ({ text }));

test("a language without its model gets a message that names it", async (t) => {
  const german = await openRecords(t, GERMAN, { modelsUrl: createTempDirectory() });
  await assert.rejects(german.topics().compute(), {
    code: "load-failed",
    message: /"de".*modelsUrl/,
  });
  await assert.rejects(german.topics({ language: "pl" }).compute(), {
    code: "load-failed",
    message: /no topic model for the language "pl"/,
  });
});

test("German reviews use the German model", needsModels, async (t) => {
  const { complaints, praise } = await (await openRecords(t, GERMAN)).topics().compute();
  const counts = complaints.map(({ name, reviews }) => [name, reviews]);
  assert.deepEqual(counts, [
    ["Battery life", 2],
    ["Screen and display", 1],
  ]);
  assert.deepEqual(listNames(praise), ["Camera"]);
});
