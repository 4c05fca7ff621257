import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose } from "../support/approximate.js";
import { openLibraryPage, pickFiles } from "../support/browser.js";
import { pickRecordedParts, recorded } from "../support/chapter.js";
import { corpusPath, createTempFile, needsCorpus } from "../support/files.js";
import { formatInEveryLayout, generateMessyReviews } from "../support/messy-reviews.js";

async function reportOn(page, path, options) {
  const analyze = (files, options) => starfold.analyze(files, { textRules: "nltk", ...options });
  return (await pickFiles(page, path)).evaluate(analyze, options);
}

for (const [isolated, threads] of [
  [true, 3],
  [false, 1],
]) {
  test(`on ${threads} threads, every layout gives the report of NLTK and pandas`, async () => {
    const page = await openLibraryPage({ isolated });
    for (const [name, contents] of Object.entries(formatInEveryLayout(generateMessyReviews()))) {
      const report = await reportOn(page, createTempFile(name, contents), {
        threads: 3,
        blocksize: 9000,
      });
      assert.deepEqual([report.threads, report.rejected], [threads, 0], name);
      assertClose(pickRecordedParts(report), recorded.untidy, name);
    }
  });
}

test("the real Fine Foods files give the report of NLTK and pandas", needsCorpus, async () => {
  const page = await openLibraryPage();
  for (const [name, expected] of Object.entries(recorded.corpus)) {
    assertClose(
      pickRecordedParts(await reportOn(page, corpusPath(name), { threads: 2 })),
      expected,
      name,
    );
  }
});
