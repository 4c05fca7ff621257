// Real review files give what their manifest says, with no options.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { compute, it, open, role } from "../../dist/lib/index.js";
import { corpusPath, needsCorpus } from "../support/files.js";

/** Counts by rating. The manifest spells ratings as the file does, so `"5.0"` is 5. */
function byRating(pairs) {
  const spell = (rating) => (Number.isNaN(Number(rating)) ? rating : Number(rating));
  return Object.fromEntries(pairs.map(([rating, count]) => [spell(rating), count]));
}

test("every file of the corpus gives its records, fields and ratings", needsCorpus, async (t) => {
  // One open bag keeps the engine running between files.
  const idle = await open(new Blob(["text\nidle\n"]));
  t.after(() => idle.close());
  for (const expected of JSON.parse(readFileSync(corpusPath("manifest.json"), "utf8"))) {
    await t.test(expected.path, async () => {
      const bag = await open(corpusPath(expected.path));
      const rated = bag.perReview().map(role("rating")).filter(it.isNotNull());
      const [source, ratings] = await compute([bag.source(), rated.frequencies()]);
      await bag.close();

      const { records, rejected, partial, fields } = source;
      assert.deepEqual([records, rejected, partial], [expected.records, 0, false]);
      assert.equal(fields.rating ?? null, expected.rating);
      assert.equal(fields.text ?? null, expected.text);
      assert.deepEqual(byRating(ratings), byRating(Object.entries(expected.ratings ?? {})));
      // Steam's days could all be months, and some of TripAdvisor's dates are "N/A".
      const problems = source.problems.filter(
        ({ code }) => !/^(ambiguous-date|odd-time)$/.test(code),
      );
      assert.deepEqual(problems, []);
    });
  }
});
