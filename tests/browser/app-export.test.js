import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze } from "../../dist/lib/index.js";
import {
  clickButton,
  downloadFile,
  exportFile,
  getMetric,
  getRows,
  openApp,
  openAppWith,
  selectOption,
  waitUntilIdle,
} from "../support/app.js";
import { newPage } from "../support/browser.js";
import { drop } from "../support/drop.js";
import { createTempDirectory, createTempFile } from "../support/files.js";
import { countOf, csvOf, reviews, shopFile } from "../support/shop.js";

/** A page that shows a saved file, and fails the test if that file runs or fetches anything. */
async function openSavedFile(t, { name, text }) {
  const page = await newPage();
  const pageErrors = [];
  page.on("request", (request) => request.isNavigationRequest() || pageErrors.push(request.url()));
  page.on("console", (message) => pageErrors.push(message.text()));
  await page.goto(`file://${createTempFile(name, text)}`);
  t.after(async () => {
    await page.close();
    assert.deepEqual(pageErrors, []);
  });
  return page;
}

test("tables save as CSV, charts as SVG and the selected rows in each format", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButton(page, "Phrases");
  await clickButton(page, "Impact");
  const table = await downloadFile(page, "Save Complaints as CSV");
  assert.deepEqual([...table.bytes.subarray(0, 3)], [0xef, 0xbb, 0xbf]);
  await clickButton(page, "Overview");
  assert.equal(table.name, "complaints.csv");
  assert.match(
    table.text,
    new RegExp(`^Phrase,Reviews,Share.*\\r?\\nlid leaks,${countOf((r) => r.rating === 1)},`),
  );

  const chart = await openSavedFile(t, await downloadFile(page, "Save Ratings as SVG"));
  const fills = await chart
    .locator("g > rect")
    .evaluateAll((bars) => bars.map((bar) => getComputedStyle(bar).fill));
  assert.deepEqual([fills.length, new Set(fills).size], [5, 3]);

  await clickButton(page, "2★");
  const expected = reviews.filter(({ rating }) => rating === 2);
  const lines = (await exportFile(page, "Selected rows JSON Lines")).text.trim().split("\n");
  assert.deepEqual(
    lines.map((line) => JSON.parse(line)),
    expected,
  );
  assert.equal(
    (await exportFile(page, "Selected rows CSV")).text.trim().split("\n").length,
    expected.length + 1,
  );
  assert.ok((await exportFile(page, "Selected rows Arrow")).text.includes(expected.at(-1).text));
});

test("the report stands alone and states its settings", async (t) => {
  const page = await openAppWith(t, shopFile());
  await page.getByRole("switch", { name: /duplicates/ }).check();
  await waitUntilIdle(page);
  const report = await openSavedFile(t, await exportFile(page, "Report HTML, to share or print"));
  assert.equal(await getMetric(report, "Reviews"), "1,200");
  assert.equal(await getMetric(report, "Filters"), "Without duplicates");
  assert.match(await getMetric(report, "Fields"), /rating: rating; text: text/);
  assert.deepEqual(await getRows(report, "Complaints"), await getRows(page, "Complaints"));
  assert.equal((await getRows(report, "In negative reviews"))[0][0], "lid leaks");
  assert.equal(await report.locator(".chart svg").count(), 4);
  assert.equal(await report.locator("script, button").count(), 0);

  await report.setViewportSize({ width: 375, height: 800 });
  assert.equal(await report.evaluate(() => document.documentElement.scrollWidth), 375);
});

test("a recipe applies to the next file, in the app and in analyze()", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButton(page, "1★");
  const { name, text } = await exportFile(page, "Save recipe These settings");
  const next = reviews.slice(0, 600);
  const nextFile = createTempFile("next.csv", csvOf(next));
  const expected = next.filter(({ rating }) => rating === 1).length;
  assert.equal((await analyze(nextFile, { recipe: text })).records, expected);

  const fresh = await openApp(t);
  await drop(fresh, nextFile, createTempFile(name, text));
  assert.equal(await getMetric(fresh, "Reviews"), String(expected));

  await drop(fresh, createTempFile("newer.recipe.json", '{ "version": 2 }'));
  await fresh.getByText(/recipe\.version/).waitFor();
});

test("markup in a review, a field or a file's name stays text, on the page and in exports", async (t) => {
  const markup = `</title></style><img src=x onerror="console.error('ran')"><script>console.error("ran")</script>`;
  const hostile = reviews.map((review) => ({
    ...review,
    product: `=1+1 ${markup} ${review.product}`,
    text: `${review.text} ${markup}`,
    [markup]: 1,
  }));
  const name = `<img src=x onerror="console.error('ran')">.csv`;
  const page = await openApp(t);
  const [picker] = await Promise.all([
    page.waitForEvent("filechooser"),
    clickButton(page, "Choose files"),
  ]);
  await picker.setFiles({ name, mimeType: "text/csv", buffer: Buffer.from(csvOf(hostile)) });
  await page.getByRole("heading", { name, exact: true }).waitFor();
  await waitUntilIdle(page);
  for (const view of ["Overview", "Topics", "Phrases", "Reviews", "Table", "Source", "Groups"]) {
    await clickButton(page, view);
    assert.equal(await page.locator("#app :is(img, script)").count(), 0, view);
  }
  assert.ok((await getRows(page, "Worst rated"))[0][0].startsWith(`=1+1 ${markup}`));
  assert.doesNotMatch((await downloadFile(page, "Save Worst rated as CSV")).text, /^"?=/m);

  const report = await openSavedFile(t, await exportFile(page, "Report HTML, to share or print"));
  assert.equal(await report.title(), name);
  assert.equal(await report.locator("img, script").count(), 0);
  assert.ok((await getRows(report, "Worst rated"))[0][0].includes(markup));
});

test("a table of groups is saved whole, however few are shown", async (t) => {
  const rows = Array.from({ length: 300 }, (_, n) => `${1 + (n % 5)},Review number ${n},shop ${n}`);
  const page = await openAppWith(
    t,
    createTempFile("shops.csv", ["rating,text,shop", ...rows].join("\n")),
  );
  await clickButton(page, "Groups");
  await selectOption(page, "Group by", "shop");
  assert.equal((await getRows(page, "By shop")).length, 25);
  const { text } = await downloadFile(page, "Save By shop as CSV");
  assert.equal(new Set(text.match(/^shop \d+(?=,1,)/gm)).size, 300);
});

test("groups that lack the figure they are sorted by are saved last", async (t) => {
  const rows = ["5,Fine,lone", "1,Bad,wide", "5,Good,wide", "3,Fair,narrow", "4,Nice,narrow"];
  const page = await openAppWith(
    t,
    createTempFile("shops.csv", ["rating,text,shop", ...rows].join("\n")),
  );
  await clickButton(page, "Groups");
  await selectOption(page, "Group by", "shop");
  for (const expected of [
    ["shop", "wide", "narrow", "lone"],
    ["shop", "narrow", "wide", "lone"],
  ]) {
    await clickButton(page, "Spread");
    const { text } = await downloadFile(page, "Save By shop as CSV");
    assert.deepEqual(text.match(/^\w+/gm), expected);
  }
});

test("the tables of files and of statistics are saved whole too", async (t) => {
  const names = Array.from({ length: 101 }, (_, n) => `measure${n}`);
  const record = JSON.stringify(Object.fromEntries(names.map((name, n) => [name, n])));
  const directory = createTempDirectory();
  for (let n = 0; n < 501; n++) createTempFile(`part${n}.jsonl`, `${record}\n`, directory);
  const page = await openAppWith(t, directory);
  const statistics = await downloadFile(page, "Save Statistics as CSV");
  assert.deepEqual(statistics.text.match(/^measure\d+/gm), names);
  await clickButton(page, "Source");
  const files = await downloadFile(page, "Save Files as CSV");
  assert.equal(new Set(files.text.match(/part\d+/g)).size, 501);
});
