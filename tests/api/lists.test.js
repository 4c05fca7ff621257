// List expressions, and the order of keys, against plain JavaScript.
import assert from "node:assert/strict";
import { test } from "node:test";
import { col, count, it } from "../../dist/lib/index.js";
import { openRecords } from "../support/records.js";

const FRAGMENTS = [
  "The ",
  "tea",
  " is ",
  "ab",
  "a",
  ", ",
  ",",
  "É",
  "😀",
  '"',
  "\\",
  "a-very-long-compound_word",
];
const texts = Array.from({ length: 400 }, (_, n) =>
  n % 13 === 0
    ? null
    : Array.from(
        { length: n % 23 },
        (_, index) => FRAGMENTS[(n * n + index * index * 7) % 12],
      ).join(""),
);
const records = texts.map((text, id) => ({ id, text, nested: { id: [id] } }));
const mapTexts = (transform) => texts.map((text) => (text === null ? null : transform(text)));

test("split and flatten agree with JavaScript's", async (t) => {
  const bag = await openRecords(t, records);
  for (const separator of [",", ", ", "aba", "😀", ""]) {
    const expected = mapTexts((text) => (separator ? text.split(separator) : [...text]));
    const parts = col("text").split(separator);
    assert.deepEqual(await bag.map(parts).compute(), expected);
    assert.deepEqual(
      await bag.map(parts.length()).compute(),
      expected.map((list) => list?.length ?? null),
    );
    assert.deepEqual(
      await bag.map(parts).flatten().compute(),
      expected.flatMap((list) => list ?? []),
    );
    assert.deepEqual(
      await bag.derive({ parts }).flatten("parts").compute(),
      records.flatMap((record) =>
        (expected[record.id] ?? []).map((parts) => ({ ...record, parts })),
      ),
    );
  }
});

test("words, stopwords and n-grams agree with JavaScript's, from text and from stored lists", async (t) => {
  const words = mapTexts((text) => text.toLowerCase().match(/[\p{L}_]+/gu) ?? []);
  const stopwords = ["the", "is", "a"];
  const bigrams = words.map((all) => {
    const kept = all?.filter((word) => !stopwords.includes(word));
    return kept?.slice(1).map((word, index) => `${kept[index]} ${word}`) ?? null;
  });
  const bag = await openRecords(
    t,
    records.map((record) => ({ ...record, words: words[record.id] })),
  );
  for (const source of [col("text").words(), col("words")]) {
    const kept = source.withoutStopwords({ replace: stopwords });
    assert.deepEqual(await bag.map(kept.ngrams(2)).compute(), bigrams);
    assert.deepEqual(
      await bag.map(kept.ngrams(2, { distinct: true })).compute(),
      bigrams.map((list) => list && [...new Set(list)]),
    );
  }
});

test("the engine and functions order keys identically", async (t) => {
  const prefix = "a common start of more than sixteen bytes ";
  const keys = [
    false,
    -2,
    10,
    "",
    `${prefix}1`,
    `${prefix}2`,
    "Ａ",
    "😀",
    [2],
    [10],
    { a: 2 },
    { a: 10 },
    null,
  ];
  const bag = (
    await openRecords(
      t,
      keys.toReversed().map((key) => ({ key })),
    )
  ).pluck("key");
  const countFold = { initial: 0, binop: (n) => n + 1, combine: (a, b) => a + b };
  for (const reducer of [count(), countFold]) {
    assert.deepEqual(
      await bag.foldby(it, reducer).compute(),
      keys.map((key) => [key, 1]),
    );
  }
});
