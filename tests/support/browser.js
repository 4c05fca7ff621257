import { after } from "node:test";
import { chromium } from "playwright-core";
import { projectPath } from "./files.js";
import { findChromium, isolationHeaders, listen, staticFiles } from "./scripts.js";

const cleanups = [];
after(() => Promise.all(cleanups.map((cleanup) => cleanup())));

let browser;

/** A page with a profile of its own. `options` are those of Playwright's `newPage`. */
export async function newPage(options) {
  if (!browser) {
    browser = chromium.launch({ executablePath: findChromium() });
    cleanups.push(async () => (await browser).close());
  }
  return (await browser).newPage(options);
}

/**
 * Serves a directory until `close()` or the end of the test file, and returns `{ url, close }`.
 * `routes` maps further paths to their text or to a request listener. `/blank.html` always exists.
 */
export async function serve(directory, { isolated = true, headers = {}, routes = {} } = {}) {
  const allHeaders = { ...(isolated && isolationHeaders), ...headers };
  const files = staticFiles(directory, allHeaders);
  const allRoutes = { "/blank.html": "<!doctype html><title>Blank</title>", ...routes };
  const server = await listen((request, response) => {
    const { pathname } = new URL(request.url, server.url);
    const route = allRoutes[pathname] ?? files;
    if (typeof route === "function") return route(request, response);
    const type = pathname.endsWith(".js") ? "text/javascript" : "text/html; charset=utf-8";
    response.writeHead(200, { ...allHeaders, "Content-Type": type }).end(route);
  });
  cleanups.push(server.close);
  return server;
}

/** A blank page whose global `starfold` is the built package. `options` are those of `serve`. */
export async function openLibraryPage(options) {
  const [page, { url }] = await Promise.all([newPage(), serve(projectPath("dist/lib"), options)]);
  await page.goto(`${url}blank.html`);
  await page.evaluate(async () => {
    globalThis.starfold = await import("/index.js");
  });
  return page;
}

/** Files on disk as the page gets them from a picker: a handle on a `File[]`, for `evaluate`. */
export async function pickFiles(page, ...paths) {
  const input = await page.evaluateHandle(() =>
    Object.assign(document.createElement("input"), { type: "file", multiple: true }),
  );
  await input.setInputFiles(paths);
  return input.evaluateHandle((input) => [...input.files]);
}

/** A page that shows the built app. `options` are those of `newPage`. */
export async function appPage(options) {
  const opening = newPage({ serviceWorkers: "block", ...options });
  const [page, { url }] = await Promise.all([opening, serve(projectPath("dist/site"))]);
  await page.goto(url);
  return page;
}

/** Gives the app files through its picker, wherever in the page the app is. */
export async function chooseFiles(page, files) {
  const opening = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Choose files" }).click();
  await (await opening).setFiles(files);
}
