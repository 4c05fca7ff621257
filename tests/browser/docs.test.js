// Each HTML snippet of the manual, as the page of a project that has installed the package.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { chooseFiles, newPage, serve } from "../support/browser.js";
import { createTempDirectory, createTempFile, projectPath } from "../support/files.js";
import { createReviewsCsv } from "../support/reviews.js";
import { snippets } from "../support/snippets.js";

const pages = snippets.filter(({ language }) => language === "html");
assert.ok(pages.length > 0);

const project = createTempDirectory();
cpSync(projectPath("dist/lib"), join(project, "node_modules/starfold/dist/lib"), {
  recursive: true,
});

for (const { location, text } of pages) {
  test(`the snippet at ${location} shows an app that reads a file`, async () => {
    const { url } = await serve(project, { isolated: false, routes: { "/": text } });
    const page = await newPage();
    await page.goto(url);
    await chooseFiles(page, createTempFile("reviews.csv", createReviewsCsv(1235)));
    await page.getByText("1,235").first().waitFor();
  });
}
