// A figure and its review list agree, and steps and filters combine in any order.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  clickButton,
  clickButtons,
  downloadFile,
  exportFile,
  getChips,
  getDrawerCount,
  getMetric,
  getPanel,
  getRows,
  openAppWith,
  parseCount,
  selectOption,
  waitUntilIdle,
} from "../support/app.js";
import { createTempFile } from "../support/files.js";
import { createHistoriesFile, histories } from "../support/histories.js";
import { toJsonLines } from "../support/records.js";
import { countOf, reviews, shopFile } from "../support/shop.js";

const countReviews = (predicate) => reviews.filter(predicate).length;
const getFocusedLabel = (page) =>
  page.evaluate(() => document.activeElement.closest("section")?.ariaLabel);

async function pickValue(page, popover, name) {
  await clickButton(page, popover);
  await page.locator(":popover-open").getByRole("button", { name }).click();
  await page.keyboard.press("Escape");
  await waitUntilIdle(page);
}

test("choosing a product clears the presets of Compare, and B's drawer excludes A", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButtons(page, "Phrases", "Compare");
  await pickValue(page, "Choose A", /^Mug/);
  assert.deepEqual(await page.locator("main .chip").allInnerTexts(), ["Mug"]);
  await clickButton(getPanel(page, "Said more in B"), "pours cleanly");
  assert.equal(
    await getDrawerCount(page),
    countReviews(({ product, text }) => product !== "Mug" && text.includes("pours cleanly")),
  );
  await clickButtons(page, "Close", "Choose B");
  await selectOption(page, "Sentiment", "Positive");
  const sharedCount = countOf(({ product, rating }) => product === "Mug" && rating > 3);
  await page
    .getByText(`The sides share ${sharedCount} reviews, counted only in A`)
    .first()
    .waitFor();
});

test("the drawer describes the reviews that it lists, the worst first for a complaint", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButtons(page, "Phrases", "Impact", "lid leaks");
  const order = page.getByRole("combobox", { name: "Sort by" }).locator("option:checked");
  assert.equal(await order.textContent(), "Lowest rating");
  await clickButton(page.locator("dialog"), "Mug");
  const mugs = reviews.filter(({ product }) => product === "Mug");
  const leaking = mugs.filter(({ text }) => text.includes("leaks"));
  assert.equal(await getDrawerCount(page), leaking.length);
  assert.equal(
    await getMetric(page, "Share"),
    `${((100 * leaking.length) / mugs.length).toFixed(1)}%`,
  );
});

test("filtering by a figure never widens the selection, and the popover counts within it", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButtons(page, "1★", "2★", "Filter");
  const kettleOption = page.locator(".option-list").getByRole("button", { name: /^Kettle/ });
  assert.equal(
    parseCount(await kettleOption.innerText()),
    countReviews(({ product, rating }) => product === "Kettle" && rating < 3),
  );
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: /^5★: / }).click();
  await clickButton(page, "Filter every view by this");
  await page.getByText("0 of 1,230 reviews").waitFor();
});

test("Groups counts the empty group, sorts all groups by spread, and keeps a field named Count", async (t) => {
  const rows = Array.from({ length: 30 }, (_, index) => `5,Fine tea,shop ${index}`);
  const csv = ["rating,text,Count", ...rows, "1,Poor tea,shop 0", "4,Good tea,"].join("\n");
  const page = await openAppWith(t, createTempFile("shops.csv", csv));
  await clickButton(page, "Groups");
  await selectOption(page, "Group by", "Count");
  await clickButton(page, "Spread");
  await page.getByText("25 of 31 groups").waitFor();
  const { text } = await downloadFile(page, "Save By Count as CSV");
  assert.match(text, /^Count,Count \(2\),Mean.*\r?\nshop 0,2,3,/);
});

test("statistics keep the decimals that tell close values apart", async (t) => {
  const page = await openAppWith(t, createTempFile("prices.csv", "sku,price\na,100\nb,101\nc,102"));
  assert.deepEqual(await getRows(page, "Statistics"), [
    ["price", "3", "101", "1", "100", "100.5", "101", "101.5", "102"],
  ]);
});

test("a list inside an object flattens into columns, and a second list repeats no review", async (t) => {
  const records = [
    {
      id: "a",
      tags: ["x", "y"],
      data: {
        reviews: [
          { rating: 5, text: "Fine tea" },
          { rating: 1, text: "Poor tea" },
        ],
      },
    },
    { id: "b", tags: ["x"], data: { reviews: [] } },
  ];
  const page = await openAppWith(t, createTempFile("nested.jsonl", toJsonLines(records)));
  await clickButtons(page, "Table", "Steps for data.reviews", "Flatten: a row for each item");
  await page.getByText("Flattening leaves out 1 record with no items in data.reviews.").waitFor();
  await clickButtons(page, "Steps for tags", "Flatten: a row for each item");
  assert.deepEqual(
    (await getRows(page, "Records")).map((row) => row.find((cell) => cell.endsWith("tea"))),
    ["Fine tea", "Fine tea", "Poor tea", "Poor tea"],
  );
  assert.match(
    (await exportFile(page, "Selected rows CSV")).text,
    /data\.reviews\.rating,data\.reviews\.text/,
  );
  await clickButton(page, "Groups");
  await selectOption(page, "Group by", "id");
  assert.deepEqual((await getRows(page, "By id"))[0].slice(0, 3), ["a", "2", "3.00"]);
});

test("a filter keeps nested records nested, and dropping their list breaks no analysis", async (t) => {
  const page = await openAppWith(t, createHistoriesFile());
  await clickButtons(page, "Table", "5★");
  const expected = histories
    .map((user) => ({ ...user, history: user.history.filter(({ rating }) => rating === 5) }))
    .filter(({ history }) => history.length > 0);
  const { text } = await exportFile(page, "Selected rows JSON Lines");
  assert.deepEqual(
    text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
    expected,
  );

  await page.getByRole("checkbox", { name: "history" }).check();
  await clickButtons(page, "Drop ticked", "Overview");
  assert.equal(
    parseCount(await getMetric(page, "Reviews")),
    expected.flatMap(({ history }) => history).length,
  );
});

test("a filter outlives its field in the table, and a new field cannot take an old name", async (t) => {
  const books = [
    { name: "Tea", status: "sold" },
    { name: "Coffee", status: "draft" },
  ];
  const page = await openAppWith(t, createTempFile("books.jsonl", toJsonLines(books)));
  await clickButton(page, "Filter");
  await selectOption(page, "Field", "status");
  await page.getByRole("button", { name: /^sold/ }).click();
  await page.keyboard.press("Escape");
  await page.getByRole("checkbox", { name: "name" }).check();
  await clickButton(page, "Keep ticked");
  assert.equal((await exportFile(page, "Selected rows JSON Lines")).text, '{"name":"Tea"}\n');

  await clickButton(page, "Steps for name");
  await page.getByLabel("Its length, as a field named").fill("status");
  await clickButton(page, "Add");
  await page.getByText("There is already a field named “status”.").waitFor();
  await page.getByLabel("Its length, as a field named").fill("letters");
  await clickButton(page, "Add");
  assert.deepEqual(await getRows(page, "Records"), [["Tea", "3"]]);
});

test("removing a step removes the steps that depend on it, and says so", async (t) => {
  const page = await openAppWith(
    t,
    createTempFile("sheds.jsonl", '{"tools":[{"mass":2}]}\n{"tools":[{"mass":3}]}'),
  );
  await clickButtons(
    page,
    "Steps for tools",
    "Flatten: a row for each item",
    "Steps for tools.mass",
    "Add",
  );
  await clickButton(page, "Remove Flatten tools");
  await page.getByText("Removed because the field is missing: tools_mass = tools.mass.").waitFor();
  assert.deepEqual(await getChips(page), []);
});

test("the focus stays in its section after removing a chip, hiding a word or adding a step", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButtons(page, "1★", "Remove 1★");
  assert.equal(await getFocusedLabel(page), "Selection");
  await clickButtons(page, "Phrases", "Ignore lid");
  await page.getByRole("button", { name: "Ignore lid" }).first().waitFor({ state: "detached" });
  assert.equal(await getFocusedLabel(page), "In all reviews");
  await clickButtons(page, "Table", "Steps for text");

  const popover = page.locator(":popover-open");
  const [label, input, button] = await Promise.all(
    ["label > span", "input", "button"].map((selector) => popover.locator(selector).boundingBox()),
  );
  assert.ok(label.y + label.height <= input.y, "the label overlaps its input");
  assert.ok(button.x >= input.x + input.width || button.y >= input.y + input.height);
  await clickButton(page, "Add");
  assert.equal(await getFocusedLabel(page), "Structure");
});

test("ignoring a negator is refused", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButtons(page, "Phrases", "Text settings");
  await page.getByLabel("Words to ignore (stopwords)").fill("not");
  await clickButton(page, "Add");
  await page.getByText("Cannot ignore “not”").waitFor();
  assert.equal(await page.locator(":popover-open .chip").count(), 0);
});
