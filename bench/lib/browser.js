import { existsSync, readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { findChromium, isolationHeaders, listen, projectPath, staticFiles } from "./scripts.js";

const PAGE = `<!doctype html><title>Bench</title><input type="file" multiple>
<script type="module" src="/bench/page/index.js"></script>`;

/** A new profile keeps the browser busy for a moment, which must not be timed. */
const STARTUP_DELAY_MS = 1500;

/** Chromium and a server for the project's files. Call `close` at the end. */
export async function startBrowser() {
  const files = staticFiles(projectPath(""), isolationHeaders);
  let requested = [];
  const server = await listen((request, response) => {
    if (request.url === "/") {
      response.writeHead(200, { ...isolationHeaders, "Content-Type": "text/html" }).end(PAGE);
    } else {
      requested.push(request.url.slice(1));
      files(request, response);
    }
  });
  const browser = await chromium.launch({ executablePath: findChromium() });

  /**
   * Runs `action` with a page in a fresh context and renderer, so that nothing is compiled or cached.
   * Adds the process's peak resident bytes, and the paths that it fetched, to the result.
   */
  async function withFreshPage(path, action) {
    requested = [];
    const page = await browser.newPage({ serviceWorkers: "block" });
    try {
      page.setDefaultTimeout(600_000);
      await page.goto(server.url + path);
      await page.waitForTimeout(STARTUP_DELAY_MS);
      return { ...(await action(page)), resident: await readPeakResident(browser), requested };
    } finally {
      await page.close();
    }
  }

  return {
    version: browser.version(),
    withFreshPage,
    /** Runs `task(files, argument)` in a fresh page, on `paths` as picked in a file input. */
    runCold: (paths, task, argument) =>
      withFreshPage("", async (page) => {
        const input = page.locator("input");
        await input.setInputFiles(paths);
        return (await input.evaluateHandle((input) => [...input.files])).evaluate(task, argument);
      }),
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/** Only Linux reports the peak. The largest renderer is the page's, with its workers. */
async function readPeakResident(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  const peaks = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => `/proc/${id}/status`)
    .filter(existsSync)
    .map((status) => 1024 * (readFileSync(status, "utf8").match(/VmHWM:\s*(\d+)/)?.[1] ?? 0));
  return peaks.length > 0 ? Math.max(...peaks) : undefined;
}
