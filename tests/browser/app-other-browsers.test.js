import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { serve } from "../support/browser.js";
import { projectPath } from "../support/files.js";
import { otherBrowsers } from "../support/other-browsers.js";

/** Runs in the page: opens the sample, visits every view, and posts what it saw. */
async function visitViews() {
  const observed = { errors: [] };
  addEventListener("error", ({ message }) => observed.errors.push(message));
  const all = (selector) => [...document.querySelectorAll(selector)];
  async function clickButton(name) {
    all("button")
      .find((button) => button.textContent.trim() === name)
      .click();
    const deadline = Date.now() + 40_000;
    do {
      await new Promise((resume) => setTimeout(resume, 50));
      if (Date.now() > deadline) throw new Error(`Stuck after ${name}`);
    } while (all(".tabs, [role=alert]").length === 0 || all("[aria-busy=true]").length > 0);
    observed.errors.push(...all("[role=alert]").map((alert) => alert.textContent));
  }
  try {
    await clickButton("Try a sample");
    observed.charts = all(".chart svg").length;
    for (const name of [
      "Topics",
      "Phrases",
      "Groups",
      "Reviews",
      "Table",
      "Source",
      "Overview",
      "Filter",
    ])
      await clickButton(name);
    observed.products = all(":popover-open .option-list button").length;
    for (const name of ["Phrases", "lid leaks"]) await clickButton(name);
    observed.marked = all("dialog[open] mark")[0].textContent;
    const popped = new Promise((resolve) => addEventListener("popstate", resolve));
    history.back();
    await popped;
    await new Promise((resolve) => setTimeout(resolve));
    observed.isDrawerClosed = all("dialog").length === 0;
  } catch (error) {
    observed.errors.push(String(error));
  }
  await fetch("/observed", { method: "POST", body: JSON.stringify(observed) });
}

for (const [name, { installed, visit }] of Object.entries(otherBrowsers)) {
  const options = { skip: !installed && `${name} is not installed`, timeout: 120_000 };
  test(`the app works in ${name}`, options, async (t) => {
    const page = readFileSync(projectPath("dist/site/index.html"), "utf8");
    const routes = {
      "/tour.html": page.replace(
        "</body>",
        '<script type="module" src="/tour.js"></script></body>',
      ),
      "/tour.js": `(${visitViews})();`,
    };
    const observed = new Promise((resolve) => {
      routes["/observed"] = (request, response) =>
        resolve(json(request).finally(() => response.end()));
    });
    const { url } = await serve(projectPath("dist/site"), { routes });
    t.after(await visit(`${url}tour.html`));
    assert.deepEqual(await observed, {
      errors: [],
      charts: 4,
      products: 12,
      marked: "lid leaks",
      isDrawerClosed: true,
    });
  });
}
