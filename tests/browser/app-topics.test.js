// The brief and the Topics view.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze } from "../../dist/lib/index.js";
import {
  clickButton,
  clickButtons,
  exportFile,
  getDrawerCount,
  getPanel,
  getRows,
  openAppWith,
  parseCount,
  selectOption,
} from "../support/app.js";
import { createTempFile } from "../support/files.js";
import { csvOf } from "../support/shop.js";

const SENTENCES = {
  delivery: "The delivery arrived two weeks late.",
  price: "The price is far too expensive.",
  crash: "The app crashes all the time. Please add a dark mode.",
  praise: "The staff were very friendly and helpful.",
};

/** Crashes appear in version 2.10, which follows 2.9. */
const reviews = Array.from({ length: 600 }, (_, index) => {
  const version = ["2.8", "2.9", "2.10"][Math.floor(index / 200)];
  const kinds = ["delivery", "delivery", "price", "praise", "praise"];
  const kind = version === "2.10" && index % 2 === 0 ? "crash" : kinds[index % 5];
  return {
    rating: kind === "praise" ? 5 : 1,
    text: SENTENCES[kind],
    app_version: version,
    product: `P${index % 3}`,
  };
});

const createFile = (records) => createTempFile("reviews.csv", csvOf(records));
const countKind = (kind, records = reviews) =>
  records.filter(({ text }) => text === SENTENCES[kind]).length;
const getSummary = (page) => page.locator(".summary-sentence").innerText();
const getCounts = async (page) =>
  Object.fromEntries(
    (await getRows(page, "Complaints")).map(([name, count]) => [name, parseCount(count)]),
  );

test("the brief names the largest problem, what changed in the last version, and requests", async (t) => {
  const page = await openAppWith(t, createFile(reviews));
  const [[name, count]] = await getRows(page, "Complaints");
  assert.match(name, /deliver|shipping|delay/i);
  assert.equal(parseCount(count), countKind("delivery"));
  assert.match(
    await getSummary(page),
    /^400 of 600 reviews are negative\..*On the rise: .*crash/is,
  );
  await getPanel(page, "What changed")
    .getByText(/From version 2\.9 .* to version 2\.10 /)
    .waitFor();
  assert.equal(parseCount((await getRows(page, "Requests"))[0][1]), countKind("crash"));
  await clickButton(getPanel(page, "What changed"), "50.0%");
  assert.equal(await getDrawerCount(page), countKind("crash"));
});

test("the headline is true for a small, almost wholly negative file, and for one without ratings", async (t) => {
  const negative = reviews.filter(({ rating }) => rating === 1).slice(0, 78);
  const page = await openAppWith(t, createFile([...negative, reviews[3], reviews[4]]));
  assert.match(
    await getSummary(page),
    /^78 of 80 reviews are negative\. People complain most about/,
  );
  assert.doesNotMatch(await getSummary(page), /praise/);

  const unrated = await openAppWith(
    t,
    createFile(reviews.map(({ text, product }) => ({ text, product }))),
  );
  assert.match(
    await getSummary(unrated),
    /of 600 reviews are negative, judged by the text alone\. People complain/,
  );
});

test("topics are renamed, merged, hidden and added with undo, and go into the recipe", async (t) => {
  const file = createFile(reviews);
  const page = await openAppWith(t, file);
  await clickButton(page, "Topics");
  const original = await getCounts(page);
  const findName = (kind) =>
    Object.keys(original).find((name) => original[name] === countKind(kind));

  await clickButton(page, `Edit ${findName("delivery")}`);
  await page.getByLabel("New name").fill("Couriers");
  await clickButtons(page, "Rename", `Edit ${findName("price")}`);
  await selectOption(page, "Merge into", "Couriers");
  await clickButton(page, "Merge");
  const mergedCount = countKind("delivery") + countKind("price");
  assert.equal((await getCounts(page)).Couriers, mergedCount);
  const { text: recipe } = await exportFile(page, "Save recipe These settings");
  const [largest] = (await analyze(file, { recipe, include: ["topics"] })).topics.complaints;
  assert.deepEqual([largest.name, largest.reviews], ["Couriers", mergedCount]);

  await clickButtons(page, "Edit Couriers", "Hide this topic");
  assert.equal((await getCounts(page)).Couriers, undefined);
  await page.getByLabel("Name", { exact: true }).fill("Money");
  await page.getByLabel("A few words, with commas between").fill("price, cost");
  await clickButton(page, "Add topic");
  assert.equal((await getCounts(page)).Money, countKind("price"));
  await clickButtons(page, "Undo", "Undo", "Undo", "Undo");
  assert.deepEqual(await getCounts(page), original);
});

test("the table by version gives each version's share, and a cell opens its reviews", async (t) => {
  const page = await openAppWith(t, createFile(reviews));
  await clickButton(page, "Topics");
  await selectOption(page, "Columns", "Version");
  assert.deepEqual((await getRows(page, "Complaints by version"))[0].slice(1), [
    "40.0%",
    "40.0%",
    "20.0%",
  ]);
  await clickButton(getPanel(page, "Complaints by version"), "20.0%");
  assert.equal(await getDrawerCount(page), countKind("delivery", reviews.slice(400)));
});
