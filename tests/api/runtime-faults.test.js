import assert from "node:assert/strict";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { analyze, col, memoryUse, open } from "../../dist/lib/index.js";
import {
  delayCoordinator,
  findMallocExport,
  injectFault,
  limitMemory,
  reserveLowHeap,
  trapIn,
  trapOnChinese,
} from "../support/faults.js";
import { createTempDirectory, createTempFile, projectPath } from "../support/files.js";
import { getLiveWorkers, waitUntil } from "../support/node.js";
import { createReviewsCsv, getExpectedRatings } from "../support/reviews.js";

const COUNT = 20_000;
const file = createTempFile("reviews.csv", createReviewsCsv(COUNT));
const blocksize = 64 << 10;
const createWorkerFile = (...fault) => createTempFile("worker.js", injectFault(...fault));
const restoreWorker = (workerUrl) => cpSync(projectPath("dist/lib/assets/worker.js"), workerUrl);

for (const threads of [1, 2]) {
  describe(`on ${threads} thread(s)`, { timeout: 120_000 }, () => {
    test("a cancel at any moment leaves the next result exact", async () => {
      const options = { threads, blocksize };
      const whole = await open(file, options);
      const expected = await whole.report().compute();
      let cancelled = 0;
      for (const delay of [0, 1, 2, 4, 8, 16, 32, 64]) {
        const bag = await open(file, options);
        const controller = new AbortController();
        const computing = bag.report().compute({ signal: controller.signal });
        const outcome = computing.then(
          () => "finished",
          ({ code }) => code,
        );
        if (delay > 0) await sleep(delay);
        controller.abort();
        assert.match(await outcome, /^(finished|cancelled)$/);
        if ((await outcome) === "cancelled") cancelled++;
        assert.deepEqual(await bag.report().compute(), expected);
        assert.equal(await bag.count().compute(), COUNT);
        await bag.close();
      }
      await whole.close();
      assert.ok(cancelled > 0);
    });

    test("a cancel stops the reading of an endless input", async () => {
      const chunk = new TextEncoder().encode('{"text":"more"}\n'.repeat(1000));
      let isReleased = false;
      const endless = new ReadableStream({
        pull: (stream) => stream.enqueue(chunk),
        cancel: () => {
          isReleased = true;
        },
      });
      const controller = new AbortController();
      const onProgress = ({ bytes }) => bytes > 1e6 && controller.abort("enough");
      const analysis = analyze(endless, { threads, onProgress, signal: controller.signal });
      await assert.rejects(analysis, { code: "cancelled", cause: "enough" });
      await waitUntil(() => isReleased);
    });

    test("a trap on the coordinator fails the call, and the same bag then works", async () => {
      const workerUrl = createWorkerFile(trapIn, "job_step", 5);
      const bag = await open(file, { threads, blocksize, workerUrl });
      await assert.rejects(bag.count().compute(), {
        code: "engine-crashed",
        message: /out of bounds/,
      });
      restoreWorker(workerUrl);
      assert.equal(await bag.count().compute(), COUNT);
      await bag.close();
    });

    test("memory that runs out fails the call, and the same bag then works", async () => {
      const workerUrl = createWorkerFile(limitMemory, 128);
      const wide = createTempFile("wide.jsonl", `{"text":"${"a ".repeat(4000)}"}\n`.repeat(100));
      const bag = await open(wide, { threads, workerUrl });
      const copies = Object.fromEntries(
        Array.from({ length: 400 }, (_, i) => [`c${i}`, col("text")]),
      );
      await assert.rejects(bag.derive(copies).compute(), {
        code: "out-of-memory",
        message: /lower memoryBudget/,
        option: "memoryBudget",
        detail: "The engine ran out of memory.",
      });
      assert.equal(await bag.count().compute(), 100);
      await bag.close();
    });

    test("a heap above 2 GiB gives the same report", async () => {
      const workerUrl = createWorkerFile(reserveLowHeap, 2100, findMallocExport(), threads);
      const bag = await open(file, { threads, workerUrl });
      assert.ok((await memoryUse()).used > 2 ** 31);
      assert.deepEqual(
        await analyze(file, { threads, workerUrl }),
        await analyze(file, { threads }),
      );
      await bag.close();
    });
  });
}

test("a pool that had to wait for its coordinator works", { timeout: 60_000 }, async () => {
  const workerUrl = createWorkerFile(delayCoordinator);
  const signal = AbortSignal.timeout(30_000);
  const { records, threads } = await analyze(file, { threads: 2, workerUrl, signal });
  assert.deepEqual({ records, threads }, { records: COUNT, threads: 2 });
});

describe("a broken engine", { timeout: 120_000 }, () => {
  test("a trap on a pool thread is reported, though the coordinator waits for that thread", async () => {
    const workerUrl = createWorkerFile(trapIn, "wbg_rayon_start_worker", 1);
    await assert.rejects(analyze(file, { threads: 2, workerUrl }), {
      code: "load-failed",
      message: /out of bounds/,
    });
    restoreWorker(workerUrl);
    assert.equal((await analyze(file, { threads: 2, workerUrl })).threads, 2);
  });

  test("a trap on a pool thread in the middle of a job fails it, and the same bag then works", async () => {
    const workerUrl = createWorkerFile(trapOnChinese);
    const late = createTempFile("late.csv", `${createReviewsCsv(COUNT)}0,5,质量很好\n`);
    const bag = await open(late, { threads: 2, blocksize, workerUrl });
    await assert.rejects(bag.report().compute(), {
      code: "engine-crashed",
      message: /out of bounds/,
    });
    restoreWorker(workerUrl);
    assert.equal((await bag.report()).records, COUNT + 1);
    await bag.close();
  });

  for (const [targetWorker, index] of [
    ["the coordinator", 0],
    ["a pool thread", 2],
  ]) {
    test(`the death of ${targetWorker} fails every call in flight, and every bag then works`, async () => {
      await waitUntil(() => getLiveWorkers().length === 0);
      const options = { threads: 2, blocksize: 4096 };
      const bags = [await open(file, options), await open(file, options)];
      const worker = getLiveWorkers()[index];
      const onProgress = () => worker.terminate();
      const calls = bags.map((bag) => bag.report().compute({ onProgress }));
      await Promise.all(calls.map((call) => assert.rejects(call, { code: "engine-crashed" })));
      for (const bag of bags) {
        assert.equal(await bag.count().compute(), COUNT);
        await bag.close();
      }
    });
  }

  test("WASM that is missing or corrupt fails to load, and is tried again", async () => {
    const assetsUrl = createTempDirectory();
    await assert.rejects(analyze(file, { assetsUrl }), {
      code: "load-failed",
      message: /engine\.wasm/,
    });
    writeFileSync(join(assetsUrl, "engine.wasm"), "<!doctype html>");
    await assert.rejects(analyze(file, { assetsUrl }), { code: "load-failed" });
    cpSync(projectPath("dist/lib/assets"), assetsUrl, { recursive: true });
    assert.deepEqual((await analyze(file, { assetsUrl })).ratings, getExpectedRatings(COUNT));
  });

  test("a worker script that is missing fails to load", async () => {
    const workerUrl = join(createTempDirectory(), "absent.js");
    await assert.rejects(analyze(file, { workerUrl }), { code: "load-failed" });
  });

  test("a device that refuses every size of memory gives out-of-memory", async () => {
    await assert.rejects(analyze(file, { workerUrl: createWorkerFile(limitMemory, 1) }), {
      code: "out-of-memory",
    });
  });
});

test("a file that could not be read is read whole once it is back", async () => {
  const path = createTempFile("reviews.csv", createReviewsCsv(10));
  const bag = await open(path);
  rmSync(path);
  await assert.rejects(bag.count().compute(), { name: "StarfoldError" });
  writeFileSync(path, createReviewsCsv(10));
  assert.equal(await bag.count().compute(), 10);
  await bag.close();
});
