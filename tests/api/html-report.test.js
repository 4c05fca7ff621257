import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "../../dist/lib/index.js";
import { renderReport } from "../../dist/lib/report.js";
import { countOf, reviews } from "../support/shop.js";

test("renderReport writes the brief in Node, under a recipe, with text escaped", async (t) => {
  const bag = await open(reviews.map((review) => ({ ...review, text: `${review.text} <script>` })));
  t.after(() => bag.close());
  const recipe = { version: 1, selection: { products: ["Mug"] } };
  const html = await renderReport(bag, { title: "<b>March</b>", recipe });
  const isMug = ({ product }) => product === "Mug";
  const negativeCount = countOf((review) => isMug(review) && review.rating < 3);
  assert.ok(html.includes(`${negativeCount} of ${countOf(isMug)} reviews are negative.`));
  assert.ok(html.includes("<title>&lt;b>March&lt;/b></title>"));
  assert.doesNotMatch(html.slice(html.indexOf("</style>")), /<script|<button|aria-busy="true"/);
});

test("renderReport rejects when it is cancelled", async (t) => {
  const bag = await open(reviews);
  t.after(() => bag.close());
  await assert.rejects(renderReport(bag, { signal: AbortSignal.abort() }), { code: "cancelled" });
});
