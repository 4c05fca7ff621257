import assert from "node:assert/strict";
import { rmSync, utimesSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { createTar } from "../support/archives.js";
import { openLibraryPage, pickFiles } from "../support/browser.js";
import { createTempFile, fixturePath } from "../support/files.js";

const csv = (count) => `stars,text\n${"5,a fine thing to have\n".repeat(count)}`;
const page = await openLibraryPage();
const getOutcome = (files) =>
  files.evaluate((files) =>
    starfold.analyze(files).then(
      ({ records }) => records,
      ({ code, message }) => `${code}: ${message}`,
    ),
  );

test("each decoder is fetched when its kind of file is first read, and not before", async () => {
  const fetched = [];
  page.on("request", (request) =>
    fetched.push(...(request.url().match(/decompress|sheets|parquet/) ?? [])),
  );
  const cases = [
    [createTempFile("large.csv", csv(200_000)), 200_000, []],
    [
      createTempFile("a.tgz", gzipSync(createTar({ a: csv(2), b: csv(100_000) }))),
      100_002,
      ["decompress"],
    ],
    [fixturePath("containers/plain.xlsx"), 3, ["decompress", "sheets"]],
    [fixturePath("containers/snappy.parquet"), 3, ["decompress", "sheets", "parquet"]],
  ];
  for (const [path, records, modules] of cases) {
    assert.equal(await getOutcome(await pickFiles(page, path)), records);
    assert.deepEqual([...new Set(fetched)], modules);
  }
});

function rewrite(path) {
  writeFileSync(path, csv(1));
  utimesSync(path, 0, 0);
}

for (const [what, modify] of Object.entries({ changed: rewrite, deleted: rmSync })) {
  for (const count of [10, 200_000]) {
    test(`a file of ${count} reviews, ${what} after it was picked, is an error that names it`, async () => {
      const path = createTempFile("picked.csv", csv(count));
      const files = await pickFiles(page, path);
      modify(path);
      assert.match(String(await getOutcome(files)), /^file-changed: picked\.csv/);
    });
  }
}
