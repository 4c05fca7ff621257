// URLs as inputs, against a loopback server with injected faults.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { gzipSync } from "node:zlib";
import { analyze, open } from "../../dist/lib/index.js";
import { listen } from "../support/scripts.js";

const ROW_COUNT = 20_000;
const createCsv = (rating, rowCount = ROW_COUNT) =>
  Buffer.from(
    `id,rating,text\n${Array.from({ length: rowCount }, (_, id) => `${id},${rating},a fine kettle\n`).join("")}`,
  );
const CSV = createCsv(5);
/** Too small to cache the file, so that each query downloads it again. */
const TINY_BUDGET = { memoryBudget: 1, blocksize: 16_384 };

/**
 * Serves `state.body`, and returns the mutable `state` with its `url` and `requests`. A response is
 * cut after `state.limit` bytes. `state.ranges` enables range requests, `state.chunked` omits the
 * length, and `state.onResponse` runs once a response has been prepared.
 */
async function serveFile(t, overrides) {
  const state = { body: CSV, limit: Infinity, headers: {}, requests: [], ...overrides };
  const server = await listen((request, response) => {
    state.requests.push(request.headers);
    const { body, limit, headers, ranges, chunked } = state;
    const start = Number((ranges && /\d+/.exec(request.headers.range)) || 0);
    response.writeHead(start ? 206 : 200, {
      ...(!chunked && { "Content-Length": body.length - start }),
      ...(start && { "Content-Range": `bytes ${start}-${body.length - 1}/${body.length}` }),
      ...headers,
    });
    if (start + limit >= body.length) response.end(body.subarray(start));
    else response.write(body.subarray(start, start + limit), () => response.socket?.end());
    state.onResponse?.(state);
  });
  t.after(server.close);
  return Object.assign(state, { url: new URL("reviews.csv", server.url) });
}

async function openUrl(t, { url }, options) {
  const bag = await open(url, options);
  t.after(() => bag.close());
  return bag;
}

for (const ranges of [false, true]) {
  const kind = ranges ? "with ranges" : "without ranges";

  test(`${kind}, a change without an ETag is an error, and the next query reads it whole`, async (t) => {
    const server = await serveFile(t, { ranges });
    const bag = await openUrl(t, server, TINY_BUDGET);
    assert.equal(await bag.mean("rating").compute(), 5);
    server.body = createCsv(1);
    await assert.rejects(bag.sum("id").compute(), { code: "file-changed" });
    assert.equal(await bag.mean("rating").compute(), 1);
  });

  test(`${kind}, an interrupted download is resumed`, async (t) => {
    const onResponse = (state) => Object.assign(state, { limit: Infinity });
    const server = await serveFile(t, { ranges, limit: 100_000, onResponse });
    const bag = await openUrl(t, server);
    assert.equal(await bag.sum("id").compute(), (ROW_COUNT * (ROW_COUNT - 1)) / 2);
    assert.equal((await bag.source().compute()).partial, false);
    assert.equal(server.requests.length, 2);
  });

  test(`${kind}, a resumed download does not join two versions`, async (t) => {
    const onResponse = (state) => Object.assign(state, { limit: Infinity, body: createCsv(1) });
    const { url } = await serveFile(t, { ranges, limit: 100_000, onResponse });
    await assert.rejects(analyze(url), { code: "file-changed" });
  });
}

test("a resource that grows or shrinks without a Content-Length is an error", async (t) => {
  for (const rowCount of [ROW_COUNT + 1, ROW_COUNT - 1]) {
    const server = await serveFile(t, { chunked: true });
    const bag = await openUrl(t, server, TINY_BUDGET);
    await bag.count().compute();
    server.body = createCsv(5, rowCount);
    await assert.rejects(bag.sum("id").compute(), { code: /file-changed|truncated-input/ });
  }
});

test("ranges complete a download whose every response is cut", async (t) => {
  const { url } = await serveFile(t, { ranges: true, limit: 100_000 });
  assert.equal((await analyze(url)).records, ROW_COUNT);
});

test("a failed download is not cached", async (t) => {
  const server = await serveFile(t, { limit: 100_000 });
  const bag = await openUrl(t, server);
  await assert.rejects(bag.count().compute(), { code: "truncated-input" });
  server.limit = Infinity;
  assert.equal(await bag.count().compute(), ROW_COUNT);
});

test("a compressed body is read whole, and is an error if it is cut", async (t) => {
  const body = gzipSync(CSV);
  const server = await serveFile(t, { body, headers: { "Content-Encoding": "gzip" } });
  assert.equal((await analyze(server.url)).records, ROW_COUNT);
  server.body = body.subarray(0, body.length / 2);
  await assert.rejects(analyze(server.url), { code: "truncated-input" });
});

test("a URL's credentials are sent as basic authentication", async (t) => {
  const { url, requests } = await serveFile(t);
  await analyze(url.href.replace("//", "//ann:p%40ss@"));
  assert.equal(requests[0].authorization, `Basic ${btoa("ann:p@ss")}`);
});

test("no error contains a URL's password or token", async (t) => {
  const rejecting = await listen((_, response) => response.writeHead(403).end());
  const resetting = await listen((request) => request.socket.destroy());
  t.after(() => [rejecting, resetting].map((server) => server.close()));
  const truncating = await serveFile(t, { limit: 10 });
  const hosts = [rejecting, resetting, truncating].map(({ url }) => new URL(url).host);
  const urls = [
    ...hosts.map((host) => `http://ann:secret@${host}/a.csv;id=secret?token=secret#secret`),
    `ftp://ann:secret@${hosts[0]}/a.csv`,
    "http://ann:secret@[invalid/a.csv?token=secret",
  ];
  for (const url of urls) {
    const calls = [
      () => analyze(url),
      () => analyze(new Blob([CSV]), { assetsUrl: url.replace(/a\.csv(;id=secret)?/, "") }),
      ...(URL.canParse(url) ? [() => analyze(new URL(url))] : []),
    ];
    for (const call of calls) {
      await assert.rejects(call, (error) => {
        assert.equal(error.name, "StarfoldError");
        assert.doesNotMatch(inspect(error), /secret/);
        return true;
      });
    }
  }
});

test("a second pass fetches only the range that is not cached", async (t) => {
  const rowCount = 200_000;
  const server = await serveFile(t, { ranges: true, body: createCsv(5, rowCount) });
  const bag = await openUrl(t, server, { memoryBudget: 4 << 20, blocksize: 65_536, threads: 1 });
  assert.equal(await bag.count().compute(), rowCount);
  assert.equal(await bag.sum("id").compute(), (rowCount * (rowCount - 1)) / 2);
  assert.match(server.requests[1].range, /^bytes=[1-9]\d*-$/);
});

test("a page of an uncached file is fetched from its offset", async (t) => {
  const server = await serveFile(t, { ranges: true });
  const bag = await openUrl(t, server, TINY_BUDGET);
  await bag.source().compute();
  assert.deepEqual(await bag.pluck("id").take(1, { offset: 15_000 }), [15_000]);
  const [start] = /\d+/.exec(server.requests.at(-1).range);
  assert.ok(start > CSV.length / 2, `from ${start}`);
});
