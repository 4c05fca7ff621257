import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { analyze } from "../../dist/lib/index.js";
import { chooseFiles, newPage, serve } from "../support/browser.js";
import { createTempDirectory, createTempFile, projectPath } from "../support/files.js";
import { getExpectedThreads, jobFiles } from "../support/job.js";
import { waitUntil } from "../support/node.js";

const LONG_TIMEOUT = { timeout: 120_000 };
/** Between them they need the engine and every kind of on-demand asset. */
const paths = Object.entries(jobFiles).map(([name, bytes]) => createTempFile(name, bytes));
const records = (await analyze(paths)).records.toLocaleString("en");

/** The site under a sub-path of a host that sends no headers, after one visit. */
async function visitSite() {
  const root = createTempDirectory();
  const directory = join(root, "some/path");
  cpSync(projectPath("dist/site"), directory, { recursive: true });
  const server = await serve(root, { isolated: false });
  const page = await newPage();
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await page.goto(`${server.url}some/path/`);
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
  return { page, server, directory, requests };
}

async function analyseFiles(page) {
  const pageErrors = [];
  page.on("console", (message) => message.type() === "error" && pageErrors.push(message.text()));
  page.on("pageerror", (error) => pageErrors.push(error.message));
  await chooseFiles(page, paths);
  await page.getByText(records).first().waitFor();
  assert.deepEqual(pageErrors, []);
}

test(
  "after one visit it works offline, with threads and no other origin",
  LONG_TIMEOUT,
  async () => {
    const { page, server, requests } = await visitSite();
    server.close();
    await page.reload();
    await analyseFiles(page);

    const { threads } = getExpectedThreads(true);
    assert.equal(await page.evaluate(() => crossOriginIsolated), true);
    assert.equal(page.workers().length, threads > 1 ? threads + 1 : 1);
    assert.deepEqual(
      requests.filter((url) => !url.startsWith(`${server.url}some/path/`)),
      [],
    );
  },
);

test("its manifest installs it from where it is served", LONG_TIMEOUT, async () => {
  const { page } = await visitSite();
  const devTools = await page.context().newCDPSession(page);
  const { errors, manifest } = await devTools.send("Page.getAppManifest");
  assert.deepEqual(errors, []);
  assert.deepEqual([manifest.startUrl, manifest.scope], [page.url(), page.url()]);
});

test(
  "an update leaves an open page on its own version, and the next load gets the new one",
  LONG_TIMEOUT,
  async () => {
    const { page, directory } = await visitSite();
    await page.evaluate(() => Object.assign(globalThis, { notReloaded: true }));

    const [version] = readdirSync(join(directory, "assets"));
    renameSync(join(directory, "assets", version), join(directory, "assets/next"));
    for (const path of ["index.html", "service-worker.js"].map((name) => join(directory, name))) {
      writeFileSync(path, readFileSync(path, "utf8").replaceAll(version, "next"));
    }
    await page.evaluate(async () => (await navigator.serviceWorker.ready).update());
    await waitUntil(() =>
      page.evaluate(async () => Boolean((await navigator.serviceWorker.ready).waiting)),
    );

    // The host no longer has the assets that this page now asks for.
    await analyseFiles(page);
    assert.equal(await page.evaluate(() => globalThis.notReloaded), true);
    await page.reload();
    assert.equal(await page.locator("script").getAttribute("src"), "assets/next/main.js");
    await analyseFiles(page);
  },
);

test("the single file works from file://, and makes no network request", LONG_TIMEOUT, async () => {
  const page = await newPage();
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  const { href } = pathToFileURL(
    createTempFile("starfold.html", readFileSync(projectPath("dist/starfold.html"))),
  );
  await page.goto(href);
  await analyseFiles(page);
  assert.deepEqual(
    requests.filter((url) => !/^(blob|data):/.test(url)),
    [href],
  );
});

test("a host's HTML fallback is never cached as an asset", LONG_TIMEOUT, async () => {
  const [version] = readdirSync(projectPath("dist/site/assets"));
  const enginePath = `assets/${version}/engine.wasm`;
  let body = "<!doctype html>";
  const serveEngine = (_, response) =>
    response.setHeader("Cache-Control", "max-age=9999").end(body);
  const server = await serve(projectPath("dist/site"), {
    routes: { [`/${enginePath}`]: serveEngine },
  });
  const page = await newPage();
  await page.goto(`${server.url}blank.html`);
  const install = () =>
    page.evaluate(async () => {
      const { installing } = await navigator.serviceWorker.register("service-worker.js");
      await new Promise((resolve) => installing.addEventListener("statechange", resolve));
      return installing.state;
    });
  assert.equal(await install(), "redundant");

  body = readFileSync(projectPath(`dist/site/${enginePath}`));
  assert.equal(await install(), "installed");
  const getCachedSize = async (path) => (await (await caches.match(path)).blob()).size;
  assert.equal(await page.evaluate(getCachedSize, enginePath), body.length);
});
