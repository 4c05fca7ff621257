// History, kept controls, saved settings, recipes and corrections in the Source view.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { analyze } from "../../dist/lib/index.js";
import {
  clickButton,
  clickButtons,
  downloadFile,
  exportFile,
  fillInput,
  getChips,
  getMetric,
  getPanel,
  getRows,
  openApp,
  openAppWith,
  selectOption,
  waitUntilIdle,
} from "../support/app.js";
import { newPage } from "../support/browser.js";
import { drop } from "../support/drop.js";
import { createTempDirectory, createTempFile, fixturePath, projectPath } from "../support/files.js";
import { countOf, csvOf, reviews, shopFile } from "../support/shop.js";

const getCurrentView = (page) => page.locator("[aria-current=page]").innerText();
const getSelectedOption = (page, name) =>
  page.getByRole("combobox", { name, exact: true }).locator("option:checked").textContent();

async function dropAndWait(page, name, ...paths) {
  await drop(page, ...paths);
  await page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
  await waitUntilIdle(page);
}

test("Back closes the drawer and then returns to the previous view, with its controls", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButton(page, "Groups");
  await selectOption(page, "Group by", "shop");
  await clickButton(page, "Phrases");
  await selectOption(page, "Length", "1 word");
  await clickButton(page, "leaks");
  await page.goBack();
  await page.locator("dialog").waitFor({ state: "detached" });
  assert.equal(await getCurrentView(page), "Phrases");
  await page.goForward();
  await page.getByRole("dialog", { name: "leaks" }).waitFor();

  // Closing the drawer removes its history entry.
  await clickButton(page, "Close");
  await page.waitForFunction(() => history.state.starfold.depth === 0);
  await page.goBack();
  assert.equal(await getSelectedOption(page, "Group by"), "shop");
  await clickButton(page, "Phrases");
  assert.equal(await getSelectedOption(page, "Length"), "1 word");
});

test("settings are offered for the same columns, hold no review text, and can be forgotten", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButtons(page, "1★", "Filter");
  await selectOption(page, "Field", "text");
  await page.locator(".option-list button").first().click();
  const storage = await page.evaluate(() => JSON.stringify({ ...localStorage }));
  assert.match(storage, /ratings/);
  assert.doesNotMatch(storage, /lid leaks/);

  const banner = getPanel(page, "Saved settings");
  await page.reload();
  await dropAndWait(page, "other.csv", createTempFile("other.csv", "stars,body\n1,Poor\n5,Good"));
  assert.equal(await banner.count(), 0);
  const nextFile = createTempFile("next.csv", csvOf(reviews.slice(0, 600)));
  await dropAndWait(page, "next.csv", nextFile);
  assert.deepEqual(await getChips(page), []);
  await clickButton(banner, "Apply settings");
  await page.getByRole("button", { name: "Remove 1★" }).waitFor();

  await page.reload();
  await dropAndWait(page, "next.csv", nextFile);
  await clickButton(banner, "Forget settings");
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

test("corrections keep the filters, and accumulate during a reload", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButtons(page, "1★", "Source");
  // Both changes are made before the first reload can end.
  await getPanel(page, "Fields").evaluate((panel) => {
    for (const [role, field] of [
      ["Product", "shop"],
      ["Title", "user"],
    ]) {
      const { control } = [...panel.querySelectorAll("label")].find(
        (label) => label.firstChild.textContent === role,
      );
      control.selectedIndex = [...control.options].findIndex(({ text }) => text === field);
      control.dispatchEvent(new Event("change"));
    }
  });
  await waitUntilIdle(page);
  assert.equal(await getSelectedOption(page, "Product"), "shop");
  assert.equal(await getSelectedOption(page, "Title"), "user");
  await clickButton(page, "Overview");
  assert.deepEqual(await getChips(page), ["1★"]);
});

test("a chosen field with an accented name survives a change of encoding", async (t) => {
  const page = await openAppWith(
    t,
    createTempFile("avis.csv", "rating,qualité,text\n5,2,Bon\n4,1,Bien"),
  );
  await clickButton(page, "Source");
  await selectOption(page, "Rating", "qualité");
  await selectOption(page, "Encoding", "windows-1252");
  assert.equal(await getSelectedOption(page, "Encoding"), "windows-1252");
  assert.equal(await getSelectedOption(page, "Rating"), "qualitÃ©");
});

test("a correction can apply to one file", async (t) => {
  const createFile = (name) =>
    createTempFile(name, "rating,second,text\n5,1,Fine tea\n5,1,Good tea");
  const page = await openAppWith(t, createFile("a.csv"), createFile("b.csv"));
  await clickButton(page, "Source");
  await selectOption(page, "Corrections apply to", "b.csv");
  await selectOption(page, "Rating", "second");
  await clickButton(page, "Overview");
  assert.equal(await getMetric(page, "Mean rating"), "3.00 of 5");
});

test("a recipe is recognized by its content, and one that does not fit blocks nothing", async (t) => {
  const page = await openApp(t);
  const recipe = {
    version: 1,
    read: { fields: { rating: "absent" } },
    steps: [{ explode: "missing" }],
    selection: { ratings: [1], values: { nowhere: ["x"] } },
  };
  await drop(page, createTempFile("settings.txt", JSON.stringify(recipe)));
  await page.getByText("The recipe is ready.").waitFor();
  await dropAndWait(page, "shop.csv", shopFile());
  await page.getByText(/do not fit.*Flatten missing; nowhere: x/).waitFor();
  assert.equal(
    await getMetric(page, "Reviews"),
    countOf(({ rating }) => rating === 1),
  );
});

test("a saved recipe pins the scale and the date order", async (t) => {
  const header = "rating,text,date\n";
  const march = `${header}${"9,Fine tea,25/03/2024\n7,Good tea,26/03/2024\n2,Poor tea,27/03/2024\n".repeat(5)}`;
  const page = await openAppWith(t, createTempFile("march.csv", march));
  const { text: recipe } = await exportFile(page, "Save recipe These settings");
  const april = createTempFile("april.csv", `${header}4,Weak tea,02/04/2024\n`);
  const report = await analyze(april, { recipe, include: ["timeline"] });
  assert.deepEqual(
    [report.sentiment.negative, report.timeline.periods[0].start],
    [1, "2024-04-02"],
  );
});

test("a recipe of version 0.5.0 with every key selects the same reviews", async (t) => {
  const path = fixturePath("recipes/app-0.5.0.recipe.json");
  const records = reviews.map((review) => ({ ...review, tags: ["only"] }));
  const file = createTempFile(
    "shop.jsonl",
    records.map((record) => JSON.stringify(record)).join("\n"),
  );
  const expected = reviews
    .slice(0, 1200)
    .filter(
      ({ rating, date, product, shop, helpful_votes, text }) =>
        rating <= 2 &&
        date >= "2024-01-02" &&
        date <= "2024-11-30" &&
        product !== "Press" &&
        shop === "online" &&
        helpful_votes <= 1 &&
        text.length >= 30 &&
        text.length <= 110 &&
        /leaks|late/.test(text),
    ).length;
  assert.ok(expected > 20);
  const page = await openAppWith(t, file, path);
  assert.equal(await getMetric(page, "Reviews"), String(expected));
  assert.equal((await analyze(file, { recipe: readFileSync(path, "utf8") })).reviews, expected);
});

test("pasted text replaces the open file only on request, with Undo", async (t) => {
  const page = await openApp(t, { permissions: ["clipboard-write"] });
  await dropAndWait(page, "shop.csv", shopFile());
  await clickButton(page, "1★");
  await page.evaluate(() => navigator.clipboard.writeText("Very good\nRather poor"));
  await page.keyboard.press("ControlOrMeta+V");
  await page.getByText("Open the pasted text in place of shop.csv?").waitFor();
  assert.deepEqual(await getChips(page), ["1★"]);
  await clickButton(page, "Replace");
  await page.getByRole("heading", { name: "Pasted text" }).waitFor();
  await clickButton(page, "Undo");
  await page.getByRole("heading", { level: 1, name: "shop.csv", exact: true }).waitFor();
  assert.deepEqual(await getChips(page), ["1★"]);
});

test("reversed dates and a threshold outside the scale are rejected", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButton(page, "Filter");
  await page.getByLabel("From", { exact: true }).fill("2024-06-01");
  await page.getByLabel("To", { exact: true }).fill("2024-02-01");
  await page.getByText("“To” must not be earlier than “From”.").waitFor();
  assert.deepEqual(await getChips(page), ["From Jun 1, 2024"]);

  await page.keyboard.press("Escape");
  await clickButton(page, "Source");
  await fillInput(page, "Positive from", "9");
  await page.getByText("“Positive from” must be on the scale, from 1 to 5, not 9.").waitFor();
  assert.equal(await page.getByLabel("Positive from").inputValue(), "4");
});

test("the problems export has a line for every rejected record", async (t) => {
  const lines = reviews
    .slice(0, 200)
    .map((review, index) => (index % 4 === 3 ? '{"rating": 5, "te' : JSON.stringify(review)));
  const page = await openAppWith(t, createTempFile("cut.jsonl", lines.join("\n")));
  await clickButton(page, "Source");
  const { text } = await downloadFile(page, "Save Problems as CSV");
  assert.deepEqual(
    text.match(/\d+(?=,1\r?$)/gm).map(Number),
    Array.from({ length: 50 }, (_, index) => 4 * index + 4),
  );
});

test("a workbook and a Parquet file are labelled as such", async (t) => {
  const page = await openAppWith(
    t,
    fixturePath("containers/plain.xlsx"),
    fixturePath("containers/snappy.parquet"),
  );
  await clickButton(page, "Source");
  assert.deepEqual(
    (await getRows(page, "Files")).map((row) => row[1]),
    ["Excel (xlsx)", "Parquet"],
  );
});

test("the single file opens a dropped directory, and reports an empty one", async (t) => {
  const page = await newPage();
  t.after(() => page.close());
  await page.goto(pathToFileURL(projectPath("dist/starfold.html")).href);
  const directory = createTempDirectory();
  await drop(page, directory);
  await page.getByText(/The folder .* is empty/).waitFor();
  createTempFile("2024/shop.csv", csvOf(reviews), directory);
  await drop(page, directory);
  assert.equal(await getMetric(page, "Reviews"), "1,230");
});
