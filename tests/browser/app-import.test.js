import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  clickButton,
  getMetric,
  getPanel,
  getRows,
  openApp,
  openAppWith,
  selectOption,
  waitUntilIdle,
} from "../support/app.js";
import { drop } from "../support/drop.js";
import { createTempDirectory, createTempFile } from "../support/files.js";
import { csvOf, meanOf, reviews, shopFile } from "../support/shop.js";

const getHeading = (page, name) => page.getByRole("heading", { level: 1, name });

test("a dropped file gives the overview", async (t) => {
  const page = await openAppWith(t, shopFile());
  assert.equal(await getMetric(page, "Reviews"), "1,230");
  assert.equal(await getMetric(page, "Mean rating"), `${meanOf(reviews)} of 5`);
  assert.equal(await page.locator(".overview").getAttribute("aria-busy"), "false");
  await clickButton(page, "Phrases");
  await clickButton(page, "Impact");
  assert.equal((await getRows(page, "Complaints"))[0][0], "lid leaks");
  assert.match((await getRows(page, "Praise"))[0][0], /^pours cleanly/);
});

test("a dropped directory is one dataset, however deep and full", async (t) => {
  const directory = join(createTempDirectory(), "exports");
  mkdirSync(join(directory, "older"), { recursive: true });
  for (let part = 0; part < 120; part++) {
    const path = join(directory, part < 5 ? "older" : "", `${part}.csv`);
    writeFileSync(path, csvOf(reviews.slice(10 * part, 10 * part + 10)));
  }
  const page = await openAppWith(t, directory);
  await getHeading(page, "exports").waitFor();
  assert.equal(await getMetric(page, "Reviews"), "1,200");
  await clickButton(page, "Source");
  assert.ok((await getRows(page, "Files")).some(([name]) => name === "exports/older/3.csv"));
});

test("files can be picked, and rows pasted", async (t) => {
  const page = await openApp(t, { permissions: ["clipboard-write"] });
  await page.evaluate(() =>
    navigator.clipboard.writeText("rating\ttext\n5\tVery good\n2\tRather poor"),
  );
  await page.keyboard.press("ControlOrMeta+V");
  await getHeading(page, "Pasted text").waitFor();
  assert.equal(await getMetric(page, "Mean rating"), "3.50 of 5");

  const [picker] = await Promise.all([page.waitForEvent("filechooser"), clickButton(page, "Open")]);
  await picker.setFiles(shopFile());
  await getHeading(page, "shop.csv").waitFor();
  await waitUntilIdle(page);
  assert.equal(await getMetric(page, "Reviews"), "1,230");
});

test("the sample says that it is synthetic, and shows its rising complaint", async (t) => {
  const page = await openApp(t);
  await clickButton(page, "Try a sample");
  await page.getByText("Synthetic sample").waitFor();
  await page.getByText(/On the rise: (deliver|packag|damage)/i).waitFor();
});

test("cancelling goes back to what was open", async (t) => {
  const page = await openAppWith(t, shopFile());
  // Pressed the moment that it appears, so that no machine is too fast for the test.
  const shown = page.evaluate(
    () =>
      new Promise((resolve) => {
        const observer = new MutationObserver(() => {
          const cancel = [...document.querySelectorAll("button")].find(
            (b) => b.textContent === "Cancel",
          );
          if (!cancel) return;
          observer.disconnect();
          resolve(document.querySelector("main").textContent);
          cancel.click();
        });
        observer.observe(document.body, { childList: true, subtree: true });
      }),
  );
  await drop(page, createTempFile("other.csv", csvOf(reviews.slice(0, 900))));
  assert.match(await shown, /Reading other\.csv.*Read.*Records.*Speed.*Time left/s);
  await clickButton(page, "1★");
  await clickButton(page, "Clear all");
  await getHeading(page, "shop.csv").waitFor();
  assert.equal(await getMetric(page, "Reviews"), "1,230");
});

test("a file that cannot be read is named, and the app carries on", async (t) => {
  const page = await openApp(t);
  await drop(page, createTempFile("nothing.csv", ""));
  assert.match(await page.getByRole("alert").innerText(), /nothing\.csv.*empty/s);
  await drop(page, shopFile());
  assert.equal(await getMetric(page, "Reviews"), "1,230");
});

test("problems are one click away, with their lines", async (t) => {
  const lines = reviews.slice(0, 20).map((review) => JSON.stringify(review));
  const page = await openAppWith(
    t,
    createTempFile("cut.jsonl", lines.with(6, '{"rating": 5, "te').join("\n")),
  );
  await clickButton(page, "1 problem");
  assert.deepEqual(
    (await getRows(page, "Problems")).map((row) => row.slice(-2)),
    [["7", "1"]],
  );
  await getPanel(page, "Problems").getByText("19 were kept and 1 rejected").waitFor();
});

test("a role, the scale and the encoding are corrected in place", async (t) => {
  const text = "rating,second_opinion,text\n5,2,Très bon\n4,1,Rather good\n3,3,Just so";
  const page = await openAppWith(t, createTempFile("two.csv", text));
  await clickButton(page, "Source");
  await selectOption(page, "Encoding", "windows-1252");
  assert.equal((await getRows(page, "Preview"))[0][2], "TrÃ¨s bon");
  await selectOption(page, "Rating", "second_opinion");
  await page.getByLabel("Negative up to").fill("1");
  await page.keyboard.press("Tab");
  await waitUntilIdle(page);
  await clickButton(page, "Overview");
  assert.equal(await getMetric(page, "Mean rating"), "2.00 of 5");
  assert.equal(await getMetric(page, "Negative"), "33%");
});

test("a limit between sentiments means what it says, and leaves the other alone", async (t) => {
  const rows = [1, 2, 3, 4, 5].map((stars) => `${stars},Review number ${stars}`);
  const page = await openAppWith(
    t,
    createTempFile("stars.csv", ["rating,text", ...rows].join("\n")),
  );
  await clickButton(page, "Source");
  for (const [label, value, verdicts] of [
    ["Positive from", "5", "1★–2★ negative, 3★–4★ neutral, 5★ positive"],
    ["Negative up to", "1", "1★ negative, 2★–4★ neutral, 5★ positive"],
    ["Positive from", "3", "1★ negative, 2★ neutral, 3★–5★ positive"],
    ["Negative up to", "4", "1★–4★ negative, 5★ positive"],
  ]) {
    await page.getByLabel(label).fill(value);
    await page.keyboard.press("Tab");
    await getPanel(page, "Meaning").getByText(verdicts, { exact: true }).waitFor();
  }
});

test("the path of the records in a JSON file is shown, and can be changed", async (t) => {
  const lists = {
    reviews: [{ rating: 5, text: "Rather good" }],
    older: [{ rating: 1, text: "Poor" }],
  };
  const page = await openAppWith(t, createTempFile("wrapped.json", JSON.stringify(lists, null, 2)));
  await clickButton(page, "Source");
  assert.equal(await page.getByLabel("Records at").inputValue(), "*");
  await page.getByLabel("Records at").fill("older");
  await page.keyboard.press("Tab");
  await getPanel(page, "Preview").getByText("Rather good").waitFor({ state: "detached" });
  await waitUntilIdle(page);
  assert.deepEqual(await getRows(page, "Preview"), [["1", "Poor"]]);
});

test("dates that could be read two ways are settled where their chart would be", async (t) => {
  const text = "rating,text,date\n5,Rather good,03/04/2024\n1,Not for me,04/04/2024";
  const page = await openAppWith(t, createTempFile("dates.csv", text));
  const overTime = getPanel(page, "Reviews over time");
  await overTime.getByRole("combobox").selectOption({ label: "1 February" });
  await overTime.getByRole("button", { name: "Apr 3, 2024: 1 review" }).waitFor();
});

test("a backslash that may escape a quote is settled by the control that is named", async (t) => {
  const table = `text,rating\n${"Fine tea,5\n".repeat(9)}"The 12\\", not the large",1\n`;
  const page = await openAppWith(t, createTempFile("inches.csv", table));
  await clickButton(page, "Source");
  await getPanel(page, "Problems").getByText("“A quote in quotes”, below, settles it").waitFor();
  await selectOption(page, "A quote in quotes", 'Is written \\"');
  await getPanel(page, "Problems").waitFor({ state: "detached" });
  await clickButton(page, "Overview");
  assert.equal(await getMetric(page, "Mean rating"), "4.60 of 5");
});
