// Inference and the source report, through the package.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, open } from "../../dist/lib/index.js";

const file = (name, contents) => new File([contents], name);
const french = file(
  "avis.dat",
  Buffer.from("Export\nNote;Avis\n4,5;Très bon thé\n1;Périmé\n", "latin1"),
);

async function read(input, options) {
  const bag = await open(input, options);
  try {
    return { source: await bag.source(), records: await bag.take(9) };
  } finally {
    await bag.close();
  }
}

test("every guess is shown as the options that give the same reading", async () => {
  const guessed = await read(french);
  const { options } = guessed.source.files[0];
  assert.deepEqual(options, {
    format: "csv",
    delimiter: ";",
    header: true,
    quoted: true,
    skipLines: 1,
    encoding: "windows-1252",
    fields: { rating: "Note", text: "Avis" },
    scale: { min: 1, max: 5, negativeUpTo: 3, positiveFrom: 3 },
  });
  assert.deepEqual(guessed.records[0], { Note: 4.5, Avis: "Très bon thé" });
  assert.deepEqual(await read(french, options), guessed);
});

test("options override guesses, and wrong ones are refused", async () => {
  const options = { header: false, skipLines: 2, scale: { max: 10 }, encoding: "koi8-r" };
  const { source, records } = await read(french, options);
  assert.deepEqual(records[1], { 0: 1, 1: "PИrimИ" });
  assert.equal(source.scale.positiveFrom, 7);
  await assert.rejects(read(french, { format: "xml" }), { code: "invalid-argument" });
  await assert.rejects(read(french, { fields: { text: "Avi" } }), /Did you mean "Avis"/);
});

test("a report on files of different layouts lines them up and lists what was left out", async () => {
  const lines = '{"overall":2,"reviewText":"Weak tea"}\n{oops\n{"overall":5,"reviewText":"Goo';
  const report = await analyze([french, file("more.json", lines), file("empty.csv", "")]);
  assert.deepEqual([report.records, report.rejected, report.partial], [3, 2, true]);
  assert.equal(report.describe.rating.mean, 2.5);
  assert.deepEqual(
    report.problems.map(({ code, file, line }) => [code, file, line]),
    [
      ["bad-record", "more.json", 2],
      ["skipped-file", "empty.csv", undefined],
      ["truncated", "more.json", 3],
    ],
  );
});
