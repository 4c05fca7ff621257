// The parts of the Bag that a page loads on demand, with threads and without.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tableFromIPC } from "@uwdata/flechette";
import { openLibraryPage } from "../support/browser.js";

for (const isolated of [true, false]) {
  test(`patterns, functions and Arrow work in a page (isolated: ${isolated})`, async () => {
    const page = await openLibraryPage({ isolated });
    const bytes = await page.evaluate(async () => {
      const { count, it, readText } = starfold;
      const text = new Blob(["stale tea\nfresh tea\nStale nuts\n".repeat(50)]);
      const lines = await readText(text, { blocksize: 100 });
      const stale = lines.filter(it.matches(/^stale/i)).map((line) => line.toUpperCase());
      const counts = stale.foldby(it.extract(/\w+$/), count());
      return [...new Uint8Array(await new Response(counts.toArrow()).arrayBuffer())];
    });
    const rows = tableFromIPC(Uint8Array.from(bytes)).toArray().map(Object.values);
    assert.deepEqual(rows, [
      ["NUTS", 50],
      ["TEA", 50],
    ]);
  });
}
