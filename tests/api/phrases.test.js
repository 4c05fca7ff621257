import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, col, count, it, open } from "../../dist/lib/index.js";
import { assertClose } from "../support/approximate.js";
import { pickRecordedParts, recorded } from "../support/chapter.js";
import { formatInEveryLayout, generateMessyReviews } from "../support/messy-reviews.js";
import { openRecords } from "../support/records.js";

const nltk = { textRules: "nltk" };
const untidy = (t) => openRecords(t, generateMessyReviews(), { blocksize: 20_000 });
const bagOfTexts = (t, texts) =>
  openRecords(
    t,
    texts.map((text) => ({ text })),
  );
const counts = (rows) => Object.fromEntries(rows.map(({ phrase, reviews }) => [phrase, reviews]));

test("threads, partitions and the budget leave the report as it is", async () => {
  const file = new Blob([formatInEveryLayout(generateMessyReviews())["reviews.csv"]]);
  const settings = [
    { threads: 1 },
    { threads: 3, blocksize: 700 },
    { memoryBudget: 1, blocksize: 9000 },
  ];
  const usual = pickRecordedParts(await analyze(file));
  for (const options of settings) {
    assertClose(pickRecordedParts(await analyze(file, { ...options, ...nltk })), recorded.untidy);
    assertClose(pickRecordedParts(await analyze(file, options)), usual);
  }
});

test("phrases of one to four words are NLTK's, by reviews and by mentions", async (t) => {
  const bag = await untidy(t);
  for (const [by, rankings] of Object.entries(recorded.rankings)) {
    for (const [index, expected] of rankings.entries()) {
      const rows = await bag.phrases("text", { ...nltk, by, words: index + 1 });
      assert.deepEqual(
        rows.map((row) => ({ phrase: row.phrase, [by]: row[by] })),
        expected,
      );
    }
  }
});

test("collocations have NLTK's likelihood ratios", async (t) => {
  const rows = await (await untidy(t)).phrases("text", { ...nltk, by: "collocation" });
  assertClose(
    rows.map(({ phrase, score }) => ({ phrase, score })),
    recorded.collocations,
  );
});

test("the long way round agrees with phrases", async (t) => {
  const bigrams = col("text").words().withoutStopwords().ngrams(2, { distinct: true });
  const top = await (await untidy(t))
    .map(bigrams)
    .flatten()
    .foldby(it, count())
    .topk(20, 1)
    .compute();
  assert.deepEqual(
    top.map(([phrase, reviews]) => ({ phrase, reviews })),
    recorded.untidy.phrases.all,
  );
});

test("a title and a text count as one review, and no phrase joins them", async (t) => {
  const bag = await openRecords(t, [{ title: "Green tea", text: "Bags of green tea" }]);
  const rows = await bag.phrases(["title", "text"], { by: "mentions" });
  assert.deepEqual(rows, [
    { phrase: "green tea", reviews: 1, mentions: 2 },
    { phrase: "bags of green", reviews: 1, mentions: 1 },
  ]);
});

test("each language has its negators, in a file that mixes them", async (t) => {
  const texts = {
    "It is the one that I would not buy": "not buy",
    "Das ist für mich und ihn nicht lecker": "nicht lecker",
    "Il est dans la rue et pour nous pas propre": "pas propre",
    "Es el de los otros y por eso no funciona": "no funciona",
    "Ele é um dos que você não gosta": "não gosta",
    "Questo è per gli che io non consiglio": "non consiglio",
    "Оно у меня не работает": "не работает",
  };
  const found = counts(
    await (await bagOfTexts(t, Object.keys(texts))).phrases("text", { words: 1 }),
  );
  for (const phrase of Object.values(texts)) assert.equal(found[phrase], 1, phrase);
});

test("Chinese and Japanese are split into words", async (t) => {
  const bag = await bagOfTexts(t, [
    "味道一般，服务态度",
    "味道很一般",
    "部屋が広かった",
    "部屋も広い",
  ]);
  assert.deepEqual(counts(await bag.phrases("text")), { 味道一般: 2, 服务态度: 1, 部屋も広い: 2 });
});

test("an accent counts the same whether or not it is a character of its own", async (t) => {
  const bag = await bagOfTexts(t, ["CAFÉ crème", "cafe\u0301 cre\u0300me"]);
  assert.deepEqual(counts(await bag.phrases("text")), { "café crème": 2 });
});

test("a length outside one to four is refused", async (t) => {
  const bag = await bagOfTexts(t, ["green tea"]);
  for (const words of [0, 5, [3, 2]]) {
    await assert.rejects(async () => bag.phrases("text", { words }), { code: "invalid-argument" });
  }
});

test("a stream that outgrows the budget still gives the report, and then says so", async (t) => {
  const file = new Blob([formatInEveryLayout(generateMessyReviews())["reviews.csv"]]);
  const countsOf = ({ phrases }) => phrases.all.map(({ reviews }) => reviews);
  const bag = await open(file.stream(), { memoryBudget: 100_000, blocksize: 9000 });
  t.after(() => bag.close());
  assert.deepEqual(countsOf(await bag.report()), countsOf(await analyze(file)));
  await assert.rejects(bag.count().compute(), { code: "stream-consumed" });
});
