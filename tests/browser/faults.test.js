// The faults that reach the package by other ways in a browser than in Node.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openLibraryPage, pickFiles } from "../support/browser.js";
import { injectFault, trapIn, trapOnChinese } from "../support/faults.js";
import { createTempFile, projectPath } from "../support/files.js";
import { createReviewsCsv } from "../support/reviews.js";

const COUNT = 20_000;
const csv = createReviewsCsv(COUNT);
const LONG_TIMEOUT = { timeout: 60_000 };

/** A page with the file picked as `files`, and with `getErrorCode`, which gives a call's error code. */
async function openPageWithFile(t, path, options) {
  const page = await openLibraryPage(options);
  t.after(() => page.close());
  await (await pickFiles(page, path)).evaluate((files) => {
    globalThis.files = files;
    globalThis.getErrorCode = (call) =>
      call.then(
        () => "finished",
        ({ code }) => code,
      );
  });
  return page;
}

for (const [targetWorker, index] of [
  ["the coordinator", 0],
  ["a pool thread", 2],
]) {
  test(
    `the silent death of ${targetWorker} fails the call, and the bag then works`,
    LONG_TIMEOUT,
    async (t) => {
      const page = await openPageWithFile(t, createTempFile("reviews.csv", csv));
      const outcome = await page.evaluate(async (index) => {
        const workers = [];
        globalThis.Worker = class extends Worker {
          constructor(...parameters) {
            workers.push(super(...parameters));
          }
        };
        const bag = await starfold.open(files, { threads: 2, blocksize: 4096 });
        // A browser lets a busy worker run on for a while, so the calls go on until one fails.
        const onProgress = () => workers[index].terminate();
        let code = "finished";
        while (code === "finished") code = await getErrorCode(bag.report().compute({ onProgress }));
        return [code, await bag.count()];
      }, index);
      assert.deepEqual(outcome, ["engine-crashed", COUNT]);
    },
  );
}

test("a trap on a pool thread in the middle of a job fails it", LONG_TIMEOUT, async (t) => {
  const routes = { "/trapping.js": injectFault(trapOnChinese) };
  const page = await openPageWithFile(t, createTempFile("late.csv", `${csv}0,5,质量很好\n`), {
    routes,
  });
  const outcome = await page.evaluate(async () => {
    const bag = await starfold.open(files, { threads: 2, workerUrl: "/trapping.js" });
    return [await getErrorCode(bag.report().compute()), await bag.count()];
  });
  assert.deepEqual(outcome, ["engine-crashed", COUNT + 1]);
});

test(
  "WASM that is missing, cut off or a web page fails to load, and is tried again",
  LONG_TIMEOUT,
  async (t) => {
    const wasm = readFileSync(projectPath("dist/lib/assets/engine.wasm"));
    const responses = [
      [404, "text/plain", ""],
      [200, "application/wasm", wasm.subarray(0, 5000)],
      [200, "text/html", "<!doctype html>"],
      [200, "application/wasm", wasm],
    ];
    const flaky = (_, response) => {
      const [status, type, body] = responses.shift();
      response.writeHead(status, { "Content-Type": type, "Cache-Control": "no-store" }).end(body);
    };
    const routes = { "/flaky/engine.wasm": flaky };
    const page = await openPageWithFile(t, createTempFile("reviews.csv", csv), { routes });
    for (const expected of ["load-failed", "load-failed", "load-failed", "finished"]) {
      const code = await page.evaluate(() =>
        getErrorCode(starfold.analyze(files, { assetsUrl: "/flaky/" })),
      );
      assert.equal(code, expected);
    }
  },
);

test(
  "a worker that traps or is missing gives a typed error, and the next call works",
  LONG_TIMEOUT,
  async (t) => {
    const routes = {
      "/coordinator-traps.js": injectFault(trapIn, "job_step", 2),
      "/pool-traps.js": injectFault(trapIn, "wbg_rayon_start_worker", 1),
    };
    const page = await openPageWithFile(t, createTempFile("reviews.csv", csv), { routes });
    const outcome = (workerUrl) =>
      page.evaluate(
        (workerUrl) => getErrorCode(starfold.analyze(files, { threads: 2, workerUrl })),
        workerUrl,
      );
    assert.equal(await outcome("/coordinator-traps.js"), "engine-crashed");
    assert.equal(await outcome("/pool-traps.js"), "load-failed");
    assert.equal(await outcome("/absent.js"), "load-failed");
    assert.equal(await outcome(undefined), "finished");
  },
);

for (const threads of [1, 2]) {
  test(
    `on ${threads} thread(s), a cancel leaves the next result exact`,
    LONG_TIMEOUT,
    async (t) => {
      const page = await openPageWithFile(t, createTempFile("reviews.csv", csv), {
        isolated: threads > 1,
      });
      const { code, after, expected } = await page.evaluate(async () => {
        const options = { threads: 2, blocksize: 4096 };
        const bag = await starfold.open(files, options);
        const controller = new AbortController();
        const runOptions = { signal: controller.signal, onProgress: () => controller.abort() };
        const code = await getErrorCode(bag.report().compute(runOptions));
        return {
          code,
          after: await bag.report(),
          expected: await starfold.analyze(files, options),
        };
      });
      assert.deepEqual([code, after.threads, after.records], ["cancelled", threads, COUNT]);
      assert.deepEqual(after, expected);
    },
  );
}

test("a browser that is too old gets the minimum versions", LONG_TIMEOUT, async (t) => {
  const page = await openPageWithFile(t, createTempFile("reviews.csv", csv));
  const message = await page.evaluate(() => {
    delete Intl.Segmenter;
    return starfold.analyze(files).catch(({ code, message }) => `${code}: ${message}`);
  });
  assert.match(message, /^load-failed: .*Firefox 125/);
});
