import assert from "node:assert/strict";
import { appendFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { analyze, open } from "../../dist/lib/index.js";
import { createTar } from "../support/archives.js";
import { createTempDirectory, createTempFile } from "../support/files.js";

const csv = (text, count = 1) => `stars,text\n${`5,${text}\n`.repeat(count)}`;

async function readTexts(input) {
  const bag = await open(input);
  return bag
    .pluck("text")
    .take(1e6)
    .finally(() => bag.close());
}

test("a directory is its files in the order of their names, with the rest listed", async () => {
  const directory = createTempDirectory();
  const files = {
    "c.csv": "third",
    "a.csv": "first",
    "b/x.csv": "second",
    ".git/y": "no",
    "README.md": "no",
  };
  for (const [name, text] of Object.entries(files)) createTempFile(name, csv(text), directory);
  symlinkSync(directory, join(directory, "b/loop"), "junction");
  assert.deepEqual(await readTexts(directory), ["first", "second", "third"]);
  const { problems } = await analyze(directory);
  const skipped = problems.map(({ code, file }) => `${code} ${file.slice(directory.length)}`);
  assert.deepEqual(skipped.sort(), [
    "skipped-file /.git",
    "skipped-file /README.md",
    "skipped-file /b/loop",
  ]);
});

test("a file given alone is read whatever its name", async () => {
  assert.deepEqual(await readTexts(createTempFile("README.md", csv("read"))), ["read"]);
});

test("a thousand small files keep their order", async () => {
  const expected = Array.from({ length: 1000 }, (_, n) => `review ${1000 + n}`);
  const directory = createTempDirectory();
  for (const text of expected) createTempFile(text, gzipSync(csv(text)), directory);
  assert.deepEqual(await readTexts(directory), expected);
  assert.deepEqual(await readTexts(expected.map((text) => new Blob([csv(text)]))), expected);
});

test("a missing file is an error that names it", async () => {
  const missing = join(createTempDirectory(), "absent.csv");
  await assert.rejects(analyze(missing), { code: "file-not-found", message: /absent\.csv/ });
});

test("an empty directory is an error, as an empty file is", async () => {
  await assert.rejects(analyze(createTempDirectory()), { code: "empty-file" });
});

const large = (text) => csv(text.repeat(100), 12_000);
const SMALL_BUDGET = { memoryBudget: 16 << 20 };

for (const [what, modify] of Object.entries({
  changed: (path) => appendFileSync(path, "1,late\n"),
  deleted: rmSync,
})) {
  test(`a file ${what} between two passes is an error that names it`, async (t) => {
    const path = createTempFile("large.csv", large("twenty bytes a time "));
    const bag = await open(path, SMALL_BUDGET);
    t.after(() => bag.close());
    assert.equal(await bag.count().compute(), 12_000);
    modify(path);
    await assert.rejects(bag.pluck("text").frequencies().compute(), {
      code: "file-changed",
      message: /large\.csv/,
    });
  });
}

test("an archive that does not fit is read again, with each member and problem once", async () => {
  const members = {
    README: "first",
    a: large("apple "),
    "b.md": "between",
    c: large("cherry "),
    d: large("damson "),
  };
  const path = createTempFile("fruit.tar", createTar({ ...members, LICENSE: "last" }));
  const bag = await open(path, SMALL_BUDGET);
  await bag.count().compute();
  const again = await bag
    .report()
    .compute()
    .finally(() => bag.close());
  assert.deepEqual(
    again.problems.map(({ count }) => count),
    [1, 1, 1],
  );
  assert.deepEqual(again, await analyze(path));
});

test("an interrupted stream gives the records that arrived", async () => {
  async function* body() {
    yield Buffer.from(`${csv("arrived", 3)}1,"half a rev`);
    throw new TypeError("connection reset");
  }
  const { records, partial, problems } = await analyze(body());
  assert.deepEqual([records, partial], [3, true]);
  assert.match(problems.find(({ code }) => code === "truncated-input").message, /connection reset/);
});
