import assert from "node:assert/strict";
import { test } from "node:test";
import { chooseFiles, newPage, openLibraryPage, serve } from "../support/browser.js";
import { injectFault, limitMemory, refuseSharedMemory } from "../support/faults.js";
import { projectPath } from "../support/files.js";
import { assertJobResult, getExpectedThreads, jobRoutes } from "../support/job.js";
import { waitUntil } from "../support/node.js";
import { createReviewsCsv } from "../support/reviews.js";

const library = projectPath("dist/lib");
const runJob = (page, options) =>
  page.evaluate(async (options) => (await import("/job.js")).job(starfold, options), options);
const failureOf = (page, options) =>
  page.evaluate(
    (options) => starfold.analyze("/data/reviews.csv", options).catch(({ code }) => code),
    options,
  );

for (const isolated of [true, false]) {
  const where = `in a page that is ${isolated ? "" : "not "}isolated`;

  test(`loads from another origin, ${where}`, async () => {
    const cdn = await serve(library, {
      isolated: false,
      headers: { "Access-Control-Allow-Origin": "*" },
    });
    const page = await openLibraryPage({
      isolated,
      routes: { ...jobRoutes, "/index.js": `export * from "${cdn.url}index.js";` },
    });
    await assertJobResult(await runJob(page), getExpectedThreads(isolated));
  });
}

test("importing the package starts nothing, and the workers end after the last bag", {
  timeout: 60_000,
}, async () => {
  const page = await openLibraryPage({ routes: jobRoutes });
  const fetched = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => name),
  );
  assert.deepEqual(
    fetched.filter((url) => url.includes("assets")),
    [],
  );
  assert.equal(page.workers().length, 0);
  await page.evaluate(() => starfold.analyze("/data/reviews.csv", { threads: 2 }));
  assert.equal(page.workers().length, 3);
  await waitUntil(() => page.workers().length === 0);
});

test("a strict CSP needs workerUrl, and nothing more", async () => {
  const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
  const page = await openLibraryPage({
    routes: jobRoutes,
    headers: { "Content-Security-Policy": policy },
  });
  assert.equal(await failureOf(page), "load-failed");
  await assertJobResult(
    await runJob(page, { workerUrl: "/assets/worker.js", assetsUrl: "/assets" }),
    getExpectedThreads(true),
  );
});

test("a browser that will not share memory gets one thread, and is told why", async () => {
  const page = await openLibraryPage({
    routes: { ...jobRoutes, "/worker.js": injectFault(refuseSharedMemory) },
  });
  const outcome = await runJob(page, { workerUrl: "/worker.js", threads: 2 });
  await assertJobResult(outcome, { threads: 1, threadsReason: "sharing-refused" });
});

test("a device that refuses a large memory gets a smaller one", async () => {
  const page = await openLibraryPage({
    routes: { ...jobRoutes, "/worker.js": injectFault(limitMemory, 300) },
  });
  await assertJobResult(await runJob(page, { workerUrl: "/worker.js" }), getExpectedThreads(true));
});

test("<starfold-app> keeps to itself, and lets go when it is removed", {
  timeout: 60_000,
}, async () => {
  const style = "<style>html { font-size: 10px; text-transform: uppercase }</style>";
  const html = `<!doctype html><title>Host</title>${style}<h1>Host</h1><starfold-app threads="1"></starfold-app>`;
  const { url } = await serve(library, { routes: { "/": html } });
  const page = await newPage();
  await page.goto(url);
  const hostState = () =>
    page.evaluate(async () => ({
      page: [
        location.href,
        document.title,
        document.styleSheets.length,
        document.adoptedStyleSheets.length,
      ],
      serviceWorkers: (await navigator.serviceWorker.getRegistrations()).length,
      ignoresDrops: document.body.dispatchEvent(
        new DragEvent("drop", { bubbles: true, cancelable: true }),
      ),
    }));
  const before = await hostState();

  await page.addScriptTag({ type: "module", url: "/element.js" });
  const file = {
    name: "reviews.csv",
    mimeType: "text/csv",
    buffer: Buffer.from(createReviewsCsv(1235)),
  };
  await chooseFiles(page, file);
  await page.getByText("1,235").first().waitFor();
  assert.deepEqual(await hostState(), before);
  assert.equal(page.workers().length, 1);
  const text = await page.locator(".starfold").evaluate((app) => {
    const { fontSize, textTransform } = getComputedStyle(app);
    return [fontSize, textTransform];
  });
  assert.deepEqual(text, ["14px", "none"]);

  await page.locator("starfold-app").evaluate((element) => element.remove());
  await waitUntil(() => page.workers().length === 0);
});
