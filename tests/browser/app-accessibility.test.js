import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { clickButton, getPanel, openApp, waitUntilIdle } from "../support/app.js";
import { drop } from "../support/drop.js";
import { createTempFile } from "../support/files.js";
import { csvOf, reviews } from "../support/shop.js";

const screens = {
  "a light desktop": { colorScheme: "light", viewport: { width: 1280, height: 800 } },
  "a dark phone": { colorScheme: "dark", viewport: { width: 360, height: 740 } },
};

for (const [screen, options] of Object.entries(screens)) {
  test(`on ${screen}, every view passes axe and fits the width`, async (t) => {
    const page = await openApp(t, options);
    await page.evaluate(axe.source);
    const failures = [];
    async function check(name) {
      const { violations, overflow } = await page.evaluate(async () => ({
        violations: (await axe.run({ resultTypes: ["violations"] })).violations,
        overflow: document.documentElement.scrollWidth > innerWidth,
      }));
      failures.push(...violations.map(({ id, nodes }) => `${name}: ${id} at ${nodes[0].html}`));
      if (overflow) failures.push(`${name}: too wide`);
    }

    await check("welcome");
    await drop(page, createTempFile("nothing.csv", ""));
    await page.getByRole("alert").waitFor();
    await check("failure");
    await drop(
      page,
      createTempFile("shop.csv", csvOf(reviews.with(500, { ...reviews[500], rating: "?" }))),
    );
    await page.getByRole("navigation").waitFor();
    await waitUntilIdle(page);
    await getPanel(page, "Complaints").locator(".phrase").first().click();
    await waitUntilIdle(page);
    await check("drawer");
    await clickButton(page, "Close");
    await page.getByRole("switch", { name: /duplicates/ }).check();
    const stops = [
      "Overview",
      "Topics",
      "Phrases",
      "Impact",
      "Compare",
      "Trends",
      "Themes",
      "Text settings",
      "Groups",
    ];
    for (const name of [...stops, "Reviews", "Table", "Filter", "Source", "Export"]) {
      await clickButton(page, name);
      await check(name);
      await page.keyboard.press("Escape");
    }
    assert.deepEqual(failures, []);
  });
}
