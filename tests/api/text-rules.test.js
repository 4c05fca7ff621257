import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "../../dist/lib/index.js";
import { openRecords } from "../support/records.js";

const openTexts = (t, texts) =>
  openRecords(
    t,
    texts.map((text) => ({ rating: 3, text })),
  );
const toCounts = (rows) => Object.fromEntries(rows.map(({ phrase, reviews }) => [phrase, reviews]));

test("a theme and a filter are the same under any text rules and stopwords", async (t) => {
  const bag = await openTexts(t, ["Left on time", "A long time", "Too much salt", "Salty flights"]);
  const themes = { Punctual: ["on time"], Excess: ["too much"], Flight: ["flight"] };
  for (const options of [{}, { textRules: "nltk" }, { stopwords: { add: ["time", "flight"] } }]) {
    for (const { reviews, selection, quotes } of (await bag.themes(themes, options)).themes) {
      assert.deepEqual([reviews, quotes.length], [1, 1]);
      assert.equal(await bag.where(selection, options).count(), 1);
    }
  }
});

test("a listed phrase selects its count with the options that it carries", async (t) => {
  const bag = await openTexts(t, ["I would recommend it", "I would not recommend it"]);
  const [row] = await bag.phrases({ textRules: "nltk" });
  assert.deepEqual(row, { phrase: "would recommend", reviews: 2 });
  const phrases = [{ phrase: row.phrase, textRules: "nltk" }];
  assert.equal(await bag.where({ phrases }).count(), 2);
  assert.equal(await bag.where({ phrases: [row.phrase] }, { textRules: "nltk" }).count(), 1);
});

test("search composes accents and decodes entities", async (t) => {
  const texts = ["Un thé vert", "Un the\u0301 noir", "Un th&eacute; blanc", "The end"];
  const { reviews } = await (await openTexts(t, texts)).reviews({ search: "THÉ" });
  assert.deepEqual(
    reviews.map(({ text, matches }) => text.slice(...matches.text[0])),
    ["thé", "the\u0301", "th&eacute;"],
  );
});

test("a language loads on demand, whether a filter or a ranking needs it first", async (t) => {
  const dutch = await openTexts(t, [
    "De accu is erg slecht en de lader werkt niet",
    "Ik vind het een mooi toestel, maar de knop werkt niet",
  ]);
  assert.equal(await dutch.where({ phrases: ["werkt niet"] }).count(), 2);
  assert.equal(await dutch.where({ phrases: ["werkt"] }).count(), 0);

  const polish = await openTexts(t, ["To jest właśnie dobry telefon i nie ma się do czego"]);
  assert.deepEqual(toCounts(await polish.phrases()), {
    "dobry telefon": 1,
    "nie ma się do czego": 1,
  });
  const named = await openTexts(t, ["inte bra"]);
  assert.deepEqual(toCounts(await named.phrases({ words: 1, language: "sv" })), { "inte bra": 1 });
});

test("counts are exact when unique identifiers outgrow the budget", async (t) => {
  const toId = (number) => `ref${number.toString(36).padStart(37, "0")}`;
  const rows = Array.from({ length: 120_000 }, (_, row) => {
    const ids = [0, 1, 2, 3].map((index) => toId(4 * row + index));
    return `3,${ids.join(" ")}. ${row % 1000 ? "Late parcel" : `Lost ${toId(0)}`}\n`;
  });
  const bag = await open(new Blob(["rating,text\n", ...rows]), { memoryBudget: 32 << 20 });
  t.after(() => bag.close());
  assert.deepEqual(toCounts(await bag.phrases({ k: 2 })), {
    "late parcel": 119_880,
    [`lost ${toId(0)}`]: 120,
  });
});
