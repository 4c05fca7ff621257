import { cpSync } from "node:fs";
import { test } from "node:test";
import { newPage, serve } from "../support/browser.js";
import { projectPath } from "../support/files.js";
import { createConsumer, runOrFail } from "../support/package.js";

test("the React example type-checks, controls the element and receives its events", async () => {
  const project = await createConsumer("react");
  cpSync(projectPath("examples/react"), project, { recursive: true });
  await runOrFail(project, "npm", "run", "build");
  const [page, { url }] = await Promise.all([newPage(), serve(project)]);
  await page.goto(url);
  const waitForOutput = (name, text) =>
    page.getByRole("status", { name, exact: true }).getByText(text, { exact: true }).waitFor();

  await page.getByRole("heading", { name: "2 reviews" }).waitFor();
  await page.getByRole("button", { name: "Show negative reviews" }).click();
  await page.getByRole("heading", { name: "1 review", exact: true }).waitFor();
  await page.getByText("Stale tea").click();
  await waitForOutput("Clicked review", "Stale tea");
  await page.getByRole("button", { name: "Remove Only negative" }).click();
  await waitForOutput("Selection", "{}");
});
