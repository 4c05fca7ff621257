import assert from "node:assert/strict";
import { createReadStream, openAsBlob } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { analyze, open } from "../../dist/lib/index.js";
import { createTempFile } from "../support/files.js";
import { createReviewsCsv, getExpectedRatings } from "../support/reviews.js";
import { listen } from "../support/scripts.js";

const csv = createReviewsCsv(5000);
const file = createTempFile("reviews.csv", csv);
/** Too small to cache the file, so that a second query must read it again. */
const tinyBudget = { memoryBudget: 1, blocksize: 16_384 };

let version = 0;
const server = await listen(({ url }, response) => {
  if (url.startsWith("/absent")) return response.writeHead(404).end();
  response.writeHead(200, {
    "Content-Length": csv.length,
    ETag: url === "/changing.csv" ? version++ : 0,
  });
  if (url === "/broken.csv") response.write(csv.slice(0, 100_000), () => response.socket.end());
  else response.end(csv);
});
after(server.close);
const getUrl = (path) => new URL(path, server.url);

const inputs = {
  "a path": () => file,
  "a file URL": () => pathToFileURL(file),
  "an HTTP URL": () => getUrl("reviews.csv"),
  "a File": () => new File([csv], "reviews.csv"),
  "a Blob": () => new Blob([csv]),
  "a Blob on disk": () => openAsBlob(file),
  "part of a buffer": () => Buffer.from(`junk${csv}`).subarray(4),
  "a Response": () => fetch(getUrl("reviews.csv")),
  "a ReadableStream": () => new Blob([csv]).stream(),
  "a Node stream": () => createReadStream(file, { highWaterMark: 1000 }),
};

for (const [name, create] of Object.entries(inputs)) {
  test(`reads ${name}`, async () => {
    assert.deepEqual((await analyze(await create())).ratings, getExpectedRatings(5000));
  });
}

test("does not detach the caller's buffers", async () => {
  const bytes = new TextEncoder().encode(csv);
  await analyze([bytes, ReadableStream.from([bytes])]);
  assert.equal(new TextDecoder().decode(bytes), csv);
});

test("rejects what is not an input", async () => {
  for (const input of [undefined, null, 7, {}, [], "", ReadableStream.from(["text"])]) {
    await assert.rejects(analyze(input), { code: "invalid-argument" });
  }
});

test("a failed download names the file and omits the URL's query", async () => {
  const expected = {
    code: "fetch-failed",
    message: "Could not fetch absent file.csv: the server answered 404.",
  };
  const url = getUrl("absent%20file.csv?token=secret");
  await assert.rejects(analyze(url), expected);
  await assert.rejects(analyze(await fetch(url)), expected);
});

test("a download that always ends early is an error", async () => {
  await assert.rejects(analyze(getUrl("broken.csv")), { code: "truncated-input" });
});

test("a download's progress knows its size", async () => {
  let last;
  await analyze(getUrl("reviews.csv"), { onProgress: (progress) => (last = progress) });
  assert.equal(last.totalBytes, csv.length);
});

test("what does not fit is fetched again, unless it has changed or was a stream", async () => {
  const queryTwice = async (input) => {
    const bag = await open(input, tinyBudget);
    assert.equal(await bag.count().compute(), 5000);
    return bag
      .max("Id")
      .compute()
      .finally(() => bag.close());
  };
  assert.equal(await queryTwice(getUrl("reviews.csv")), 4999);
  await assert.rejects(queryTwice(getUrl("changing.csv")), { code: "file-changed" });
  await assert.rejects(queryTwice(new Blob([csv]).stream()), {
    code: "stream-consumed",
    option: "memoryBudget",
  });
});
