// open() and analyze() on arrays of plain objects.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, open, role } from "../../dist/lib/index.js";

const createRows = () => [
  { mark: 2, other: 5, remark: "Cold soup and a long wait", visited: new Date("2024-03-01") },
  { mark: 4, other: 5, remark: "Cold soup again", visited: new Date("2024-03-02") },
  { mark: 9, other: 1, remark: "Friendly staff", visited: new Date("2024-03-03"), id: 2n ** 64n },
];
const options = { fields: { rating: "mark", text: "remark" }, scale: { min: 1, max: 10 } };

test("open takes records with fields and scale, and snapshots them", async (t) => {
  const rows = createRows();
  const bag = await open(rows, options);
  t.after(() => bag.close());
  rows[0].mark = 10;
  assert.deepEqual(await bag.map(role("sentiment")).compute(), [-1, -1, 1]);
  assert.deepEqual(await bag.pluck("id").compute(), [null, null, 2n ** 64n]);
  assert.equal(await bag.min(role("time")), Date.parse("2024-03-01"));
});

test("analyze takes records and ignores the format options of a recipe", async () => {
  const recipe = { version: 1, read: { format: "csv", skipLines: 1, ...options } };
  const report = await analyze(createRows(), { recipe });
  assert.deepEqual([report.reviews, report.sentiment.negative], [3, 2]);
});

test("records cannot be mixed with files", async () => {
  await assert.rejects(open([{ rating: 5 }, new Blob(["rating\n4\n"])]), {
    code: "invalid-argument",
    message: /Record 1 must be a plain object/,
  });
});
