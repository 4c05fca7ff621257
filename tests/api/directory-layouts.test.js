// Datasets of many files, whose paths say which are data and what their records mean.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { analyze, open } from "../../dist/lib/index.js";
import { createTar, createZip } from "../support/archives.js";
import { createTempDirectory, createTempFile, fixturePath } from "../support/files.js";

/** Each way to pass the files `{ path: contents }` as one dataset. */
const PACKAGINGS = {
  "a directory"(files) {
    const directory = createTempDirectory();
    for (const [path, contents] of Object.entries(files)) createTempFile(path, contents, directory);
    return directory;
  },
  "a dropped directory": (files) =>
    Object.entries(files).map(([path, contents]) => new File([contents], `.export/${path}`)),
  "a zip": (files) => new File([createZip(files)], ".export.zip"),
  "a tar": (files) => new File([createTar(files)], "export.tar"),
};

async function readRecords(input, options) {
  const bag = await open(input, options);
  return bag.compute().finally(() => bag.close());
}

const CSV = "stars,text\n5,Boils fast\n1,Lid broke\n";

for (const [name, pack] of Object.entries(PACKAGINGS)) {
  test(`in ${name}, hidden directories and dataset metadata are skipped and listed`, async () => {
    const skipped = [
      ".cache/copy.csv",
      "a/.old/copy.csv",
      "_metadata",
      "_temporary/0.csv",
      "dataset_info.json",
    ];
    const files = Object.fromEntries([...skipped, "_raw/_reviews.csv"].map((path) => [path, CSV]));
    const { records, partial, problems } = await analyze(pack(files));
    assert.deepEqual([records, partial], [2, false]);
    assert.deepEqual(
      problems.map(({ code }) => code),
      skipped.map(() => "skipped-file"),
    );
  });

  test(`in ${name}, partition directories are fields`, async () => {
    const parquet = readFileSync(fixturePath("containers/huge.parquet"));
    const records = await readRecords(
      pack({
        "stars=1/shop=A%2FB/part-0.parquet": parquet,
        "stars=5/shop=__HIVE_DEFAULT_PARTITION__/part-0.parquet": parquet,
      }),
    );
    const expected = [
      [1, "A/B"],
      [1, "A/B"],
      [5, null],
      [5, null],
    ];
    assert.deepEqual(
      records.map(({ stars, shop }) => [stars, shop]),
      expected,
    );
  });

  test(`in ${name}, each text file of a label directory is one review`, async () => {
    const input = pack({
      "train/neg/0.txt": 'It said "steel",\nand it rusts.\n',
      "train/neg/1.txt": "\ufeffCafé tasted burnt",
      "train/pos/2.txt": "Quiet.\n\nQuick.\n",
    });
    const records = await readRecords(input);
    assert.deepEqual(
      records.map(({ label, text }) => ({ label, text })),
      [
        { label: "neg", text: 'It said "steel",\nand it rusts.' },
        { label: "neg", text: "Café tasted burnt" },
        { label: "pos", text: "Quiet.\n\nQuick." },
      ],
    );
    assert.deepEqual((await analyze(input)).sentiment, { negative: 2, neutral: 0, positive: 1 });
  });

  test(`in ${name}, the only text file of a label directory has a review on each line`, async () => {
    const lines = (count) =>
      Array.from({ length: count }, (_, n) => `It is the kettle that I got on day ${n}\n`).join("");
    const input = pack({ "1_star/all.txt": lines(3), "5_stars/all.txt": lines(4) });
    assert.deepEqual((await analyze(input)).sentiment, { negative: 3, neutral: 0, positive: 4 });
  });
}

test("an explicit format turns the detection of label directories off", async () => {
  const input = PACKAGINGS["a zip"]({ "pos/0.txt": "a\nb\n", "pos/1.txt": "c\n" });
  assert.deepEqual(await readRecords(input, { format: "text" }), ["a", "b", "c"]);
});

test("a second pass over uncached files of every kind gives the same records", async (t) => {
  const createCsv = (name) =>
    `label,text\n${Array.from({ length: 3000 }, (_, n) => `pos,${name} kettle ${n}\n`).join("")}`;
  const directory = PACKAGINGS["a directory"]({
    "a.csv": createCsv("a"),
    "b.zip": createZip({ "c.csv": createCsv("c"), README: "skipped", "d.csv": createCsv("d") }),
    "e.md": "skipped",
    "f.csv": createCsv("f"),
    "neg/0.txt": "Leaks",
    "neg/1.txt": "Rusts",
    "z.csv": createCsv("z"),
  });
  const expected = await readRecords(directory);
  const bag = await open(directory, { memoryBudget: 1, blocksize: 4096 });
  t.after(() => bag.close());
  assert.equal(await bag.count().compute(), 15_002);
  for (const offset of [13_500, 12_000, 10_500, 9000, 7500, 4500, 1500, 0]) {
    assert.deepEqual(await bag.take(2, { offset }), expected.slice(offset, offset + 2));
  }
});
