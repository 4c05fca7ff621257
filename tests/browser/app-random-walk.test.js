// Seeded random sequences of filters, steps, switches and views.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  clickButton,
  getDrawerCount,
  openAppWith,
  parseCount,
  waitUntilIdle,
} from "../support/app.js";
import { createTempFile } from "../support/files.js";
import { createHistoriesFile } from "../support/histories.js";
import { createRandom } from "../support/random.js";
import { csvOf, reviews } from "../support/shop.js";

const ACTION_COUNT = Number(process.env.WALK_ACTIONS ?? 30);
const SEED = Number(process.env.WALK_SEED ?? 7919);

/** The last 20 reviews repeat others under another product. */
const flatReviews = [
  ...reviews.filter((_, index) => index % 3 < 2 && index % 5 < 2),
  ...reviews.slice(0, 20).map((review) => ({ ...review, product: "Press" })),
];
const createFlatFile = () => createTempFile("flat.csv", csvOf(flatReviews));
const tenPointReviews = reviews
  .slice(900, 1000)
  .map(({ rating, text }) => ({ score: 2 * rating, body: text }));

const DATASETS = {
  flat: () => [createFlatFile()],
  nested: () => [createHistoriesFile()],
  mixed: () => [
    createFlatFile(),
    createHistoriesFile(),
    createTempFile("ten.csv", csvOf(tenPointReviews)),
  ],
};

/** Runs in the page: the review count that is shown for the link `element`, if there is one. */
function readShownCount(element) {
  const label = /([\d,]+) reviews?/.exec(element.ariaLabel ?? element.textContent)?.[1];
  const headers = [...(element.closest("table")?.tHead.rows[0].cells ?? [])];
  const index = headers.findIndex(({ textContent }) => /(Reviews|Count)$/.test(textContent));
  return index > 0 && element.closest("th")
    ? element.closest("tr").cells[index].textContent
    : label;
}

/** Each action returns a description, or nothing if the current screen does not offer it. */
function createActions(page, random) {
  async function pick(selector) {
    const candidates = page.locator(selector).filter({ visible: true });
    const count = await candidates.count();
    return count > 0 ? candidates.nth(random.below(count)) : undefined;
  }
  async function clickAny(selector) {
    const target = await pick(selector);
    const name = await target?.evaluate((element) => element.ariaLabel ?? element.textContent);
    await target?.dispatchEvent("click");
    await waitUntilIdle(page);
    return name;
  }
  async function selectAny(selector) {
    const target = await pick(selector);
    const index = random.below((await target?.locator("option").count()) || 1);
    await target?.selectOption({ index });
    await waitUntilIdle(page);
    return (
      target &&
      `option ${index} of ${await target.evaluate(({ labels }) => labels[0].firstChild.textContent).catch(() => "")}`
    );
  }
  async function assertSelectedCount(expected) {
    await waitUntilIdle(page);
    assert.equal(
      parseCount(await page.locator(".selection-bar [role=status]").innerText()),
      expected,
    );
  }

  async function openFigure() {
    const link = await pick("main :is(tbody th .link, .targets > *, .coverage .link)");
    const shown = await link?.evaluate(readShownCount);
    if (!shown) return undefined;
    await link.dispatchEvent("click");
    const title = await page.locator("dialog").getAttribute("aria-label");
    assert.equal(await getDrawerCount(page), parseCount(shown), title);
    assert.deepEqual(await page.getByRole("alert").allInnerTexts(), [], title);
    const shouldFilter = parseCount(shown) > 0 && random.below(4) === 0;
    await clickButton(page, shouldFilter ? "Filter every view by this" : "Close");
    if (shouldFilter) await assertSelectedCount(parseCount(shown));
    return `${shouldFilter ? "filter by" : "open"} ${title}`;
  }
  async function filterByValue() {
    await clickButton(page, "Filter");
    await selectAny(":popover-open .stack .stack select");
    const isFirstValue = (await page.locator(".option-list [aria-pressed=true]").count()) === 0;
    const option = await pick(".option-list button");
    const shown = await option?.locator(".caption").innerText();
    const name = await option?.innerText();
    await option?.click();
    await page.keyboard.press("Escape");
    if (option && isFirstValue) await assertSelectedCount(parseCount(shown));
    return `value ${name}`;
  }
  async function addStep() {
    await clickButton(page, "Table");
    if (random.below(3) > 0) {
      const field = await clickAny('[aria-label^="Steps for"]');
      return field && `${field}: ${await clickAny(":popover-open button")}`;
    }
    await clickAny(".tree input[type=checkbox]");
    return clickAny(".stack:has(> .tree) > .row > :enabled");
  }
  const changeView = () => clickAny(".tabs button:not(:last-child)");
  return [
    ...[openFigure, openFigure, openFigure, changeView, changeView, filterByValue, addStep],
    () => clickAny(".selection-bar :is(.segmented-control button, [role=switch])"),
    () => clickAny(".selection-bar .chip button"),
    () => clickAny("main .segmented-control button"),
    () => clickAny(".stopword-buttons button"),
    () => selectAny("main select"),
  ];
}

for (const [index, [name, createFiles]] of Object.entries(DATASETS).entries()) {
  test(`a random walk on ${name} files shows no error, and each count opens as many reviews`, async (t) => {
    const page = await openAppWith(t, ...createFiles());
    await page.locator(".duplicates").waitFor({ state: "attached" });
    const random = createRandom(SEED * (index + 1));
    const actions = createActions(page, random);
    const log = [];
    try {
      while (log.length < ACTION_COUNT) {
        const description = await random.pick(actions)();
        if (description) log.push(description);
        await waitUntilIdle(page);
        assert.deepEqual(await page.getByRole("alert").allInnerTexts(), []);
        if (
          await page
            .locator(".selection-bar")
            .getByText(/^0 of /)
            .count()
        )
          await clickButton(page, "Clear all");
      }
    } catch (error) {
      t.diagnostic(`after: ${log.join(" > ")}`);
      throw error;
    }
  });
}
