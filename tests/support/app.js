// Drives the app through accessible names.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { appPage } from "./browser.js";
import { drop } from "./drop.js";

/** Opens the app. The test fails on any page error, console error or cross-origin request. */
export async function openApp(t, options) {
  const page = await appPage({ reducedMotion: "reduce", ...options });
  page.setDefaultTimeout(20_000);
  const { origin } = new URL(page.url());
  const pageErrors = [];
  page.on("pageerror", (error) => pageErrors.push(error.stack));
  page.on("console", (message) => message.type() === "error" && pageErrors.push(message.text()));
  page.on(
    "request",
    (request) => new URL(request.url()).origin === origin || pageErrors.push(request.url()),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(pageErrors, []);
  });
  return page;
}

/** Opens the app, drops `paths` on it and waits for the first view. */
export async function openAppWith(t, ...paths) {
  const page = await openApp(t);
  await drop(page, ...paths);
  await page.getByRole("navigation").waitFor();
  await waitUntilIdle(page);
  return page;
}

/** Waits until no load or query is running. */
export async function waitUntilIdle(page) {
  await page.waitForFunction(() => !document.querySelector('[aria-busy="true"], progress'));
}

/** Clicks the first button named `name` in a page or a locator, and waits until the app is idle. */
export async function clickButton(within, name) {
  await within.getByRole("button", { name, exact: true }).first().click();
  await waitUntilIdle(within.page?.() ?? within);
}

/** Selects `option` in the list named `label`, and waits until the app is idle. */
export async function selectOption(page, label, option) {
  await page.getByRole("combobox", { name: label, exact: true }).selectOption({ label: option });
  await waitUntilIdle(page);
}

/** The panel with that title. */
export const getPanel = (page, name) => page.getByRole("region", { name, exact: true });

/** The text of each cell of a panel's table, by row. A cell gives only its first line. */
export function getRows(page, name) {
  return getPanel(page, name)
    .locator("tbody tr")
    .evaluateAll((rows) =>
      // biome-ignore lint/performance/useDomNodeTextContent: lines exist only as rendered
      rows.map((row) => [...row.cells].map((cell) => cell.innerText.split("\n")[0].trim())),
    );
}

/** The headline number with that label. */
export const getMetric = (page, label) => page.locator(`dt:text-is("${label}") + dd`).innerText();

/** The file that the button `name` downloads: `{ name, path, bytes, text }`. */
export async function downloadFile(page, name) {
  const button = page.getByRole("button", { name, exact: true });
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  const path = await download.path();
  const bytes = readFileSync(path);
  return { name: download.suggestedFilename(), path, bytes, text: new TextDecoder().decode(bytes) };
}

/** Downloads the item `name` of the Export menu. */
export async function exportFile(page, name) {
  await clickButton(page, "Export");
  return downloadFile(page, name);
}

/** Clicks the buttons in order. */
export async function clickButtons(page, ...names) {
  for (const name of names) await clickButton(page, name);
}

/** Types `value` into the input named `label`, commits it with Tab and waits until the app is idle. */
export async function fillInput(page, label, value) {
  await page.getByLabel(label, { exact: true }).fill(value);
  await page.keyboard.press("Tab");
  await waitUntilIdle(page);
}

/** The integer in a formatted count such as `1,230 reviews`. */
export const parseCount = (text) => Number(/[\d,]+/.exec(text)[0].replaceAll(",", ""));

/** The number of reviews that the drawer lists. */
export async function getDrawerCount(page) {
  await page.locator("dialog[open]").waitFor();
  await waitUntilIdle(page);
  return parseCount(await page.locator("dialog .review-list h2").innerText());
}

/** The labels of the chips in the selection bar. */
export const getChips = (page) => page.locator(".selection-bar .chip").allInnerTexts();
