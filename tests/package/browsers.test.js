import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { serve } from "../support/browser.js";
import { projectPath } from "../support/files.js";
import { assertJobResult, getExpectedThreads, jobRoutes } from "../support/job.js";
import { otherBrowsers } from "../support/other-browsers.js";

const page = `<!doctype html><script type="module">
  import * as starfold from "/index.js";
  import { job } from "/job.js";
  const outcome = await job(starfold).catch((error) => ({ failed: String(error) }));
  fetch("/outcome", { method: "POST", body: JSON.stringify(outcome) });
</script>`;

for (const [name, { installed, visit }] of Object.entries(otherBrowsers)) {
  for (const isolated of [true, false]) {
    const options = { skip: !installed && `${name} is not installed`, timeout: 180_000 };
    test(`${name} gives Node's report, ${isolated ? "" : "not "}isolated`, options, async (t) => {
      let report;
      const reported = new Promise((resolve) => {
        report = (request, response) => resolve(json(request).finally(() => response.end()));
      });
      const routes = { ...jobRoutes, "/": page, "/outcome": report };
      const { url } = await serve(projectPath("dist/lib"), { isolated, routes });
      t.after(await visit(url));

      const outcome = await reported;
      assert.equal(outcome.failed, undefined);
      t.diagnostic(`${outcome.threads} thread(s): ${outcome.threadsReason}`);
      const isRefused = name === "WebKitGTK" && isolated && outcome.threads === 1;
      await assertJobResult(
        outcome,
        isRefused ? { threads: 1, threadsReason: "sharing-refused" } : getExpectedThreads(isolated),
      );
    });
  }
}
