import assert from "node:assert/strict";
import { test } from "node:test";
import {
  clickButton,
  clickButtons,
  getMetric,
  getPanel,
  getRows,
  openAppWith,
  selectOption,
  waitUntilIdle,
} from "../support/app.js";
import { createTempFile } from "../support/files.js";
import { countOf, meanOf, reviews, shopFile } from "../support/shop.js";

const containing = (words) => (review) => review.text.includes(words);
const getDrawer = (page) => page.locator("dialog");

/** Checks the number of reviews in the drawer, and closes it. */
async function assertDrawerLists(page, predicate) {
  await waitUntilIdle(page);
  assert.equal(
    await getDrawer(page).locator(".review-list h2").innerText(),
    `${countOf(predicate)} reviews`,
  );
  await page.keyboard.press("Escape");
  await getDrawer(page).waitFor({ state: "detached" });
}

test("every phrase, bar and product leads to the reviews behind it", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButtons(page, "Phrases", "Impact");
  await clickButton(getPanel(page, "Complaints"), "lid leaks");
  assert.equal(await getMetric(page, "Rating with it"), "1.00");
  assert.deepEqual(
    new Set(await getDrawer(page).locator("mark").allInnerTexts()),
    new Set(["lid leaks"]),
  );
  await assertDrawerLists(page, containing("lid leaks"));

  await clickButton(page, "Overview");
  await page.getByRole("button", { name: /^3★: / }).click();
  await assertDrawerLists(page, ({ rating }) => rating === 3);
  await page.getByRole("button", { name: /^100–199 characters/ }).click();
  await assertDrawerLists(page, ({ text }) => text.length >= 100);

  await clickButton(page, "Groups");
  await clickButton(getPanel(page, "Worst rated"), "Mug");
  await clickButton(page, "Filter every view by this");
  await clickButton(page, "Overview");
  assert.equal(
    await getMetric(page, "Reviews"),
    countOf(({ product }) => product === "Mug"),
  );
});

test("a chart works by keyboard, and gets the focus back", async (t) => {
  const page = await openAppWith(t, shopFile());
  await page.getByRole("button", { name: /^5★: / }).focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await assertDrawerLists(page, ({ rating }) => rating === 4);
  assert.match(await page.evaluate(() => document.activeElement.ariaLabel), /^4★: /);
});

test("one selection drives every view, and each chip removes its condition", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButton(page, "4★");
  await clickButton(page, "5★");
  await clickButton(page, "Filter");
  await page.getByLabel("From", { exact: true }).fill("2024-03-01");
  await selectOption(page, "Helpfulness", "Found helpful");
  await selectOption(page, "Field", "shop");
  await page.getByRole("button", { name: /^online/ }).click();
  await page.keyboard.press("Escape");
  await page.getByLabel("Search reviews").fill("STURDY");
  await page.getByRole("button", { name: "Remove Contains “STURDY”" }).waitFor();
  await waitUntilIdle(page);

  const others = (r) =>
    r.rating > 3 && r.date >= "2024-03-01" && r.helpful_votes === 3 && r.shop === "online";
  const expected = countOf((review) => others(review) && containing("sturdy")(review));
  assert.equal(await getMetric(page, "Reviews"), expected);
  await clickButton(page, "Reviews");
  await page.getByRole("heading", { name: `${expected} reviews` }).waitFor();
  await clickButton(page, "Table");
  await page.getByText(`of ${expected} records`).waitFor();

  await clickButton(page, "Remove Contains “STURDY”");
  await page.getByText(`${countOf(others)} of 1,230 reviews`).waitFor();
  await clickButton(page, "Clear all");
  await page.getByRole("switch", { name: "Leave out 30 duplicates" }).check();
  await page.getByText("1,200 of 1,230 reviews").waitFor();
});

test("a stale result never replaces a newer one", async (t) => {
  const page = await openAppWith(t, shopFile());
  await page.evaluate(async () => {
    globalThis.shown = new Set();
    const note = () => shown.add(document.querySelector(".headline dd")?.textContent.trim());
    new MutationObserver(note).observe(document.body, { subtree: true, characterData: true });
    // Each click starts its queries, and none can finish before the next click.
    for (const button of [...document.querySelectorAll(".segmented-control button")].slice(0, 4)) {
      button.click();
      for (let turn = 0; turn < 20; turn++) await null;
    }
  });
  await waitUntilIdle(page);
  const shown = await page.evaluate(() => [...shown].filter((count) => count !== "1,230"));
  assert.deepEqual(shown, [countOf(({ rating }) => rating < 5)]);
});

test("phrases are ranked, and a click makes a word a stopword, with undo", async (t) => {
  const page = await openAppWith(t, shopFile());
  const getTopRow = async () => (await getRows(page, "In negative reviews"))[0];
  await clickButton(page, "Phrases");
  assert.deepEqual(await getTopRow(), ["lid leaks", countOf(containing("lid leaks"))]);

  await clickButton(getPanel(page, "In negative reviews"), "Ignore lid");
  assert.deepEqual(await getTopRow(), ["arrived late", countOf(containing("arrived late"))]);
  await clickButton(page, "Undo");
  assert.equal((await getTopRow())[0], "lid leaks");

  // Only these rules pair words across a full stop.
  await clickButton(page, "Text settings");
  await page.getByRole("switch", { name: "NLTK rules" }).check();
  await waitUntilIdle(page);
  assert.ok(
    (await getRows(page, "In negative reviews")).some(([phrase]) => phrase === "leaks order"),
  );
});

test("selections are compared, rising phrases found and themes counted", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButton(page, "Phrases");
  await clickButton(page, "Compare");
  assert.equal((await getRows(page, "Said more in B"))[0][0], "pours cleanly");
  await clickButton(page, "Remove Only negative");
  await clickButton(page, "Remove Only positive");
  await clickButton(page, "Choose A");
  await page.getByRole("button", { name: /^Mug/ }).click();
  await page.keyboard.press("Escape");
  await waitUntilIdle(page);
  const [phrase, , elsewhere] = (await getRows(page, "Said more in A"))[0];
  assert.deepEqual([phrase, elsewhere], ["lid leaks", "0.0%"]);

  await clickButton(page, "Trends");
  assert.equal((await getRows(page, "Rising"))[0][0], "arrived late");

  await clickButton(page, "Themes");
  await page.getByLabel("Name", { exact: true }).fill("Trouble");
  await page.getByLabel("Phrases, with commas between").fill("lid leaks, late");
  await clickButton(page, "Add theme");
  await clickButton(getPanel(page, "Themes"), "Trouble");
  await assertDrawerLists(page, ({ rating }) => rating < 3);
});

test("any field can be grouped by, and the groups sorted", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButton(page, "Groups");
  await selectOption(page, "Group by", "shop");
  const row = (name) => {
    const inShop = ({ shop }) => shop === name;
    return [name, countOf(inShop), meanOf(reviews.filter(inShop))];
  };
  const shown = async () => (await getRows(page, "By shop")).map((cells) => cells.slice(0, 3));
  assert.deepEqual(await shown(), [row("online"), row("outlet")]);
  await clickButton(getPanel(page, "By shop"), "Count");
  assert.deepEqual(await shown(), [row("outlet"), row("online")]);
});

test("the list of reviews is sorted, and holds only those near the screen", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButton(page, "Reviews");
  const orders = async () =>
    (await page.locator(".review p").allInnerTexts()).map((text) => Number(text.match(/\d+/)));
  while (Math.max(...(await orders())) < 200) {
    await page.mouse.wheel(0, 2000);
    await waitUntilIdle(page);
  }
  await waitUntilIdle(page);
  const rendered = await orders();
  assert.ok(rendered[0] > 50 && rendered.length <= 100, `rendered ${rendered}`);
  assert.deepEqual(
    rendered,
    rendered.map((_, index) => rendered[0] + index),
  );

  await selectOption(page, "Sort by", "Newest");
  await page.locator(".review").first().getByText("Dec 28, 2024").waitFor();
});

test("stored line breaks and entities read as characters, with matches still in place", async (t) => {
  const text = "rating,text\n5,Tea &amp; toast<br /><b>&quot;fine&quot;</b> jam";
  const page = await openAppWith(t, createTempFile("stored.csv", text));
  await clickButton(page, "Reviews");
  await page.getByLabel("Search reviews").fill("jam");
  assert.equal(await page.locator(".review mark").textContent(), "jam");
  assert.equal(
    (await page.locator(".review p").textContent()).trim(),
    'Tea & toast\n<b>"fine"</b> jam',
  );
});

test("records that are not reviews open as a table that can be reshaped", async (t) => {
  const sheds = [
    { code: "a", site: { zone: "north" }, tools: [{ mass: 2 }, { mass: 4 }] },
    { code: "b", site: { zone: "south" }, tools: [{ mass: 9 }] },
  ];
  const page = await openAppWith(
    t,
    createTempFile("sheds.jsonl", sheds.map((shed) => JSON.stringify(shed)).join("\n")),
  );
  await clickButton(page, "Steps for tools");
  await clickButton(page, "Add");
  await clickButton(page, "Steps for tools");
  await clickButton(page, "Flatten: a row for each item");
  await clickButton(page, "Steps for tools.mass");
  await page.getByLabel("Its value, as a field named").fill("kg");
  await clickButton(page, "Add");
  await page.getByRole("checkbox", { name: "site" }).check();
  await page.getByRole("checkbox", { name: "tools", exact: true }).check();
  await clickButton(page, "Drop ticked");
  assert.deepEqual(await getRows(page, "Records"), [
    ["a", "2", "2"],
    ["a", "2", "4"],
    ["b", "1", "9"],
  ]);
  assert.deepEqual((await getRows(page, "Statistics")).at(-1).slice(0, 3), ["kg", "3", "5"]);

  await clickButton(page, "Remove Drop site, tools");
  await page.getByRole("checkbox", { name: "kg" }).check();
  await clickButton(page, "Keep ticked");
  assert.deepEqual(await getRows(page, "Records"), [["2"], ["4"], ["9"]]);
});

test("every view handles an empty selection", async (t) => {
  const page = await openAppWith(t, shopFile());
  await page.getByRole("searchbox").fill("said by nobody");
  await page.getByText("0 of 1,230 reviews").waitFor();
  for (const view of ["Phrases", "Groups", "Reviews", "Table"]) {
    await clickButton(page, view);
    assert.equal(await page.getByRole("alert").count(), 0, view);
  }
  await getPanel(page, "Statistics").getByText("No numbers").waitFor();
});

test("Impact gives common phrases for one side, and complaints again for both", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButtons(page, "Phrases", "Impact", "1★");
  const common = Object.fromEntries(await getRows(page, "Common phrases"));
  assert.equal(common["lid leaks"], countOf(containing("lid leaks")));
  await clickButton(page, "5★");
  assert.equal((await getRows(page, "Complaints"))[0][0], "lid leaks");
});

test("a second phrase narrows the selection further, and has a chip of its own", async (t) => {
  const page = await openAppWith(t, shopFile());
  await clickButton(page, "Phrases");
  await selectOption(page, "Length", "1 word");
  for (const word of ["order", "leaks", "order"]) {
    await clickButton(page, word);
    await clickButton(page, "Filter every view by this");
  }
  await page.getByText(`${countOf(containing("leaks"))} of 1,230 reviews`).waitFor();
  assert.equal(await page.getByRole("button", { name: /^Remove Mentions/ }).count(), 2);
  await clickButton(getPanel(page, "In negative reviews"), "Ignore leaks");
  await page.getByText("Now ignoring “leaks”.").waitFor();
  await clickButton(page, "Remove Mentions “order”");
  await page.getByText(`${countOf(containing("leaks"))} of 1,230 reviews`).waitFor();
  await clickButton(page, "Remove Mentions “leaks”");
  assert.equal(await page.getByRole("button", { name: /^Remove/ }).count(), 0);
});

for (const [text, offered] of [
  [
    "Not worth the money. It tastes sweet, too sweet. Sweet taste.",
    "worth money tastes taste sweet",
  ],
  ["Das ist nicht gut. Der Geschmack von Pappe und die Farbe.", "gut geschmack pappe farbe"],
]) {
  test(`only content words can be ignored: ${offered}`, async (t) => {
    const page = await openAppWith(
      t,
      createTempFile("few.csv", `text,rating\n${`"${text}",1\n`.repeat(5)}`),
    );
    await clickButton(page, "Phrases");
    await page.locator(".stopword-buttons button").first().waitFor();
    const words = new Set(await page.locator(".stopword-buttons button").allTextContents());
    assert.deepEqual(words, new Set(offered.split(" ")));
  });
}

test("dates that could be read either way point to the control that settles them", async (t) => {
  const page = await openAppWith(
    t,
    createTempFile("days.csv", "rating,text,date\n5,Fine tea,01/02/2024\n"),
  );
  await clickButton(page, "1 problem");
  await getPanel(page, "Problems").getByText("“01/02/2024 is”, below, settles it").waitFor();
  await selectOption(page, "01/02/2024 is", "1 February");
  await getPanel(page, "Problems").waitFor({ state: "detached" });
});

test("an invalid scale is rejected with the label of its control", async (t) => {
  const page = await openAppWith(
    t,
    createTempFile("two.csv", "rating,text\n5,Fine tea\n4,Good tea\n"),
  );
  await clickButton(page, "Source");
  await page.getByLabel("Lowest rating").fill("2");
  await page.keyboard.press("Tab");
  await page.getByText("Go back to what was detected").waitFor();
  await page.getByLabel("Highest rating").fill("1");
  await page.keyboard.press("Tab");
  await page.getByText("“Highest rating” must be above the lowest rating (2), not 1.").waitFor();
});

test("a period of either time chart leads to its reviews, by pointer and by keyboard", async (t) => {
  const page = await openAppWith(t, shopFile());
  const week = countOf(({ date }) => date >= "2024-01-08" && date <= "2024-01-14");
  const listed = page.getByRole("dialog").getByRole("heading", { name: `${week} reviews` });
  await getPanel(page, "Reviews over time")
    .getByRole("button", { name: /^Week of Jan 8, 2024/ })
    .click();
  await listed.waitFor();
  await clickButton(page, "Close");
  await getPanel(page, "Rating over time")
    .getByRole("button", { name: /^Week of Jan 1, 2024/ })
    .focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog", { name: "Week of Jan 8, 2024" }).waitFor();
  await listed.waitFor();
});

test("a phrase is charted by month where its weeks hold too few reviews", async (t) => {
  const day = (n) => new Date(Date.UTC(2023, 0, 1 + n)).toISOString().slice(0, 10);
  const row = (n) => (n % 3 ? `5,Smooth blend,${day(n)}` : `1,Lid leaks,${day(n)}`);
  const rows = Array.from({ length: 365 }, (_, n) => row(n));
  const page = await openAppWith(
    t,
    createTempFile("daily.csv", ["rating,text,date", ...rows].join("\n")),
  );
  await clickButtons(page, "Phrases", "Impact", "lid leaks");
  await getDrawer(page).getByRole("button", { name: "Apr 2023: 10 of 30 reviews" }).waitFor();
});
