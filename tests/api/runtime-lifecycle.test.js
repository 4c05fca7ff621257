import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTick } from "node:timers/promises";
import { analyze, memoryUse, open, preload } from "../../dist/lib/index.js";
import { createTempFile } from "../support/files.js";
import { executeModule, getLiveWorkers, waitUntil } from "../support/node.js";
import { createReviewsCsv } from "../support/reviews.js";

const csv = createReviewsCsv(500);
const file = createTempFile("reviews.csv", csv);
const LONG_TIMEOUT = { timeout: 180_000 };

test(
  "preload starts the workers, calls reuse them, and they end after the last bag",
  LONG_TIMEOUT,
  async () => {
    assert.deepEqual(getLiveWorkers(), []);
    assert.deepEqual(await preload({ threads: 2 }), { threads: 2, threadsReason: "requested" });
    const workers = getLiveWorkers();
    assert.equal(workers.length, 3);
    await analyze(file, { threads: 2 });
    await analyze(file, { threads: 2 });
    assert.deepEqual(getLiveWorkers(), workers);

    await waitUntil(() => getLiveWorkers().length === 0);
    assert.deepEqual(await memoryUse(), { used: 0, peak: 0 });
    assert.equal((await analyze(file, { threads: 2 })).records, 500);
  },
);

test("500 rounds of open, query, cancel and close leak nothing", LONG_TIMEOUT, async () => {
  const options = { threads: 2, blocksize: 8192 };
  // An open bag keeps the one engine running throughout.
  const anchor = await open(file, options);
  const expected = await analyze(file, options);
  const workers = getLiveWorkers();
  const { used: before } = await memoryUse();

  for (let round = 0; round < 500; round++) {
    const bag = await open(file, options);
    const controller = new AbortController();
    const computing = bag.report().compute({ signal: controller.signal });
    const checked = computing.then(
      (report) => assert.deepEqual(report, expected),
      ({ code }) => assert.equal(code, "cancelled"),
    );
    if (round % 10 === 0) await checked;
    for (let turn = 0; turn < (round % 10) * 30; turn++) await nextTick();
    controller.abort();
    await checked;
    await bag.close();
  }

  assert.deepEqual(getLiveWorkers(), workers);
  // Tasks that were running at a cancel release their partitions when they finish.
  await waitUntil(async () => (await memoryUse()).used < before + csv.length * 10);
  await anchor.close();
});

test(
  "a stalled stream blocks neither other datasets nor its own closing",
  LONG_TIMEOUT,
  async () => {
    const stalled = await open(new ReadableStream());
    const waiting = assert.rejects(stalled.count().compute(), { code: "closed" });
    assert.equal((await analyze(file)).records, 500);
    await stalled.close();
    await waiting;
    await assert.rejects(stalled.count().compute(), { code: "closed" });
  },
);

test("progress never goes back, and ends with the whole file", async () => {
  const large = createReviewsCsv(50_000);
  const reports = [];
  await analyze(createTempFile("large.csv", large), {
    onProgress: (progress) => reports.push(progress),
  });
  const fractions = reports.map(({ fraction }) => fraction ?? 0);
  assert.ok(fractions[0] < 1);
  assert.deepEqual(
    fractions,
    fractions.toSorted((a, b) => a - b),
  );
  assert.deepEqual(reports.at(-1), {
    bytes: large.length,
    totalBytes: large.length,
    records: 50_000,
    fraction: 1,
  });
});

test("what onProgress throws fails the call", async () => {
  const thrown = new Error("mine");
  const onProgress = () => {
    throw thrown;
  };
  await assert.rejects(analyze(file, { onProgress }), (error) => error === thrown);
});

test("invalid options are rejected by name", async () => {
  for (const options of [
    { threads: 0 },
    { threads: 1.5 },
    { threads: "2" },
    { memoryBudget: -1 },
  ]) {
    const message = new RegExp(Object.keys(options)[0]);
    await assert.rejects(analyze(file, options), { code: "invalid-argument", message });
  }
});

test("Node exits by itself with a bag left open, or after a preload", async () => {
  const counted = `const bag = await starfold.open(${JSON.stringify(file)}); console.log(await bag.count().compute());`;
  assert.deepEqual(await executeModule(counted), { status: 0, stdout: "500\n", stderr: "" });
  assert.deepEqual(await executeModule("await starfold.preload();"), {
    status: 0,
    stdout: "",
    stderr: "",
  });
});

test("an uncaught error prints its message and a short stack", async () => {
  const { status, stderr } = await executeModule('await starfold.analyze("absent.csv");');
  assert.equal(status, 1);
  assert.match(stderr, /absent\.csv does not exist/);
  assert.ok(stderr.length < 3000, `${stderr.length} characters`);
});

test("a Node without getBuiltinModule gets the minimum versions", async () => {
  const { stderr } = await executeModule(
    "delete process.getBuiltinModule; await starfold.preload();",
  );
  assert.match(stderr, /Starfold needs Node 20\.16/);
});
