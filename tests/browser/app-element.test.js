// The attributes, properties, methods and events of <starfold-app>.
import assert from "node:assert/strict";
import { test } from "node:test";
import { clickButton, getMetric } from "../support/app.js";
import { newPage, serve } from "../support/browser.js";
import { projectPath } from "../support/files.js";
import { countOf, csvOf, reviews } from "../support/shop.js";

/** Serves `body`, and records the element's events in the global `events`. */
async function openHostPage(t, body) {
  const html = `<!doctype html><title>Host</title>
    <script>
      const events = [];
      for (const name of ["load", "error", "selectionchange", "reviewclick"]) {
        addEventListener("starfold-" + name, ({ detail }) => events.push([name, detail]));
      }
    </script>
    ${body}
    <script type="module" src="/element.js"></script>`;
  const routes = { "/": html, "/shop.csv": csvOf(reviews) };
  const [page, { url }] = await Promise.all([
    newPage(),
    serve(projectPath("dist/lib"), { routes }),
  ]);
  t.after(() => page.close());
  await page.goto(url);
  return { page, element: page.locator("starfold-app") };
}

const waitForEvent = async (page, name) =>
  (
    await page.waitForFunction((name) => events.findLast(([type]) => type === name)?.[1], name)
  ).jsonValue();

test("src, view and a selection set before the upgrade apply, and events report the user", async (t) => {
  const { page, element } = await openHostPage(
    t,
    `<starfold-app src="/shop.csv?token=secret" view="reviews"></starfold-app>
     <script>document.querySelector("starfold-app").selection = { ratings: [1] }</script>`,
  );
  assert.deepEqual(await waitForEvent(page, "load"), {
    name: "shop.csv",
    records: 1230,
    rejected: 0,
  });
  await page
    .getByRole("heading", { name: `${countOf(({ rating }) => rating === 1)} reviews` })
    .waitFor();
  await page.locator(".review p").first().click();
  assert.equal(
    (await waitForEvent(page, "reviewclick")).review.text,
    reviews.find(({ rating }) => rating === 1).text,
  );

  const historyLength = await page.evaluate(() => history.length);
  await clickButton(page, "2★");
  await clickButton(page, "Groups");
  assert.deepEqual(await waitForEvent(page, "selectionchange"), { selection: { ratings: [1, 2] } });
  assert.deepEqual(await element.evaluate(({ view, recipe }) => [view, recipe]), [
    "groups",
    { version: 1, selection: { ratings: [1, 2] } },
  ]);
  assert.deepEqual(await page.evaluate(() => [history.length, localStorage.length]), [
    historyLength,
    0,
  ]);

  await element.evaluate((app) =>
    Object.assign(app, { view: "overview", selection: { products: ["Mug"] } }),
  );
  await page.getByText(`${countOf(({ product }) => product === "Mug")} of 1,230 reviews`).waitFor();
});

test("open takes objects with fields and a scale, and a failure is an event and a rejection", async (t) => {
  const { page, element } = await openHostPage(t, "<starfold-app></starfold-app>");
  const rows = [
    { mark: 4, remark: "Weak tea" },
    { mark: 2, remark: "Cold tea" },
  ];
  await element.evaluate(
    (app, rows) =>
      app.open(rows, { fields: { rating: "mark", text: "remark" }, scale: { max: 10 } }),
    rows,
  );
  assert.equal(await getMetric(page, "Mean rating"), "3.00 of 10");

  assert.equal(
    await element.evaluate((app) => app.open("/absent.csv").catch(({ code }) => code)),
    "fetch-failed",
  );
  assert.equal((await waitForEvent(page, "error")).code, "fetch-failed");
  await assert.rejects(
    element.evaluate((app) => Object.assign(app, { selection: { stars: 1 } })),
    /stars/,
  );
});

test("it fills a flex row, and takes a color scheme, custom properties and parts", async (t) => {
  const { page, element } = await openHostPage(
    t,
    `<style>
       starfold-app { --starfold-text: rgb(1, 2, 3) }
       starfold-app::part(header) { display: none }
     </style>
     <div style="display: flex; width: 900px">
       <nav style="flex: 0 0 200px"></nav><starfold-app color-scheme="dark"></starfold-app>
     </div>`,
  );
  const styles = await page.locator(".starfold").evaluate((app) => {
    const { color, colorScheme } = getComputedStyle(app);
    return [color, colorScheme];
  });
  assert.deepEqual(styles, ["rgb(1, 2, 3)", "dark"]);
  assert.equal((await element.boundingBox()).width, 700);
  assert.equal(await page.locator(".app-header").isVisible(), false);
});
