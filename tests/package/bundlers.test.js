import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { newPage, serve } from "../support/browser.js";
import { createTempFile } from "../support/files.js";
import { assertJobResult, getExpectedThreads, jobFiles, jobRoutes } from "../support/job.js";
import { createConsumer, runOrFail } from "../support/package.js";
import { isolationHeaders } from "../support/scripts.js";

async function checkPage(url, isolated) {
  const page = await newPage();
  await page.goto(url);
  await page.waitForFunction(() => "outcome" in globalThis);
  await assertJobResult(
    await page.evaluate(() => globalThis.outcome),
    getExpectedThreads(isolated),
  );
  await page.getByRole("button", { name: "Choose files" }).waitFor();
  await page.close();
}

for (const [name, output] of Object.entries({
  vite: "dist",
  webpack: ".",
  esbuild: ".",
  next: "out",
})) {
  test(`works when built by ${name}, isolated or not`, async () => {
    const project = await createConsumer(name);
    await runOrFail(project, "npm", "run", "build");
    for (const isolated of [true, false]) {
      const { url } = await serve(join(project, output), { isolated, routes: jobRoutes });
      await checkPage(url, isolated);
    }
  });
}

test("works in Vite's development server, isolated or not", async (t) => {
  const root = await createConsumer("vite");
  for (const [name, bytes] of Object.entries(jobFiles))
    createTempFile(`public/data/${name}`, bytes, root);
  const vite = await import(
    pathToFileURL(createTempFile("vite.js", 'export * from "vite";', root))
  );
  for (const isolated of [true, false]) {
    const headers = isolated ? isolationHeaders : {};
    const server = await vite.createServer({
      root,
      logLevel: "warn",
      server: { host: "127.0.0.1", headers },
    });
    t.after(() => server.close());
    await server.listen();
    await checkPage(server.resolvedUrls.local[0], isolated);
  }
});
