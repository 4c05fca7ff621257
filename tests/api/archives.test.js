import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { crc32, gzipSync } from "node:zlib";
import { analyze, open } from "../../dist/lib/index.js";
import { createTar, createTarMember, createZip, createZstdFrame } from "../support/archives.js";
import { fixturePath } from "../support/files.js";

const HEADER = "stars,text\n";
const line = (n) => `${(n % 5) + 1},review ${n}\n`;
const lines = (from, to) => Array.from({ length: to - from }, (_, n) => line(from + n)).join("");
const texts = (count) => Array.from({ length: count }, (_, n) => `review ${n}`);
const csv = (from, to) => HEADER + lines(from, to);
const twoFiles = { "a.csv": csv(0, 2), "deep/b.csv": csv(2, 5) };
const toFile = (bytes) => new File([bytes], "data");
const concat = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));

async function readAll(input) {
  const bag = await open(input);
  try {
    const { files, problems, partial } = await bag.source().compute();
    return {
      texts: await bag.pluck("text").take(1e6),
      files: files.map(({ name }) => name),
      problems: problems.map(({ code, file }) => `${code} ${file}`),
      partial,
    };
  } finally {
    await bag.close();
  }
}

async function* splitIntoChunks(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

const SKIPPABLE = Buffer.from([0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 7, 7]);
const VALID_ARCHIVES = {
  gzip: gzipSync(csv(0, 5)),
  "gzip of several members, padded": concat(
    gzipSync(csv(0, 2)),
    gzipSync(""),
    gzipSync(lines(2, 5)),
    Buffer.alloc(9),
  ),
  "zstd of several frames": concat(
    SKIPPABLE,
    createZstdFrame(csv(0, 2)),
    SKIPPABLE,
    createZstdFrame(lines(2, 5)),
  ),
  zip: createZip({ "deep/": "", ...twoFiles }),
  "stored zip": createZip(twoFiles, { method: 0 }),
  "deflate64 zip": createZip(twoFiles, { method: 9 }),
  "deflate64 zip with descriptors": createZip(
    { "deep/": "", ...twoFiles },
    { method: 9, descriptor: "signed" },
  ),
  "deflate64 zip with bare descriptors": createZip(
    { "deep/": "", ...twoFiles },
    { method: 9, descriptor: "bare" },
  ),
  "zip with a spanning marker": concat("PK\x07\x08", createZip(twoFiles)),
  "zip with an unused spanning marker": concat("PK00", createZip(twoFiles)),
  zip64: createZip(twoFiles, { zip64: true }),
  "zip with descriptors": createZip({ "deep/": "", ...twoFiles }, { descriptor: "signed" }),
  "zip with bare descriptors": createZip(twoFiles, { descriptor: "bare" }),
  "zip with wide descriptors": createZip(twoFiles, { descriptor: "wide" }),
  "zip64 with descriptors": createZip(twoFiles, { descriptor: "signed", zip64: true }),
  "stored zip with descriptors, inside another": createZip(
    { inner: createZip(twoFiles, { method: 0, descriptor: "signed" }) },
    { method: 0, descriptor: "signed" },
  ),
  tar: createTar(twoFiles, createTarMember("deep/", "", "5")),
  "two tars joined": concat(createTar({ a: csv(0, 2) }), createTar({ b: csv(2, 5) })),
  "tar.gz": gzipSync(createTar(twoFiles)),
  "gzip and zstd in a zip": createZip({ a: gzipSync(csv(0, 2)), b: createZstdFrame(csv(2, 5)) }),
};

for (const [kind, bytes] of Object.entries(VALID_ARCHIVES)) {
  test(`reads ${kind}, whole and a few bytes at a time`, async () => {
    for (const input of [toFile(bytes), splitIntoChunks(bytes, 7)]) {
      const { files, ...result } = await readAll(input);
      assert.deepEqual(result, { texts: texts(5), problems: [], partial: false });
    }
  });
}

test("reads members that span many chunks", async () => {
  const large = csv(0, 150_000);
  const forms = [
    gzipSync(large),
    createTar({ large }),
    createZip({ large }, { method: 0, descriptor: "signed" }),
  ];
  for (const bytes of forms) assert.deepEqual((await readAll(toFile(bytes))).texts, texts(150_000));
});

test("reads what the reference Zstandard encoder wrote", async () => {
  const { texts: found, problems } = await readAll(fixturePath("containers/blocks.csv.zst"));
  assert.deepEqual(
    found,
    Array.from({ length: 40_000 }, (_, n) => `review ${n % 50}`),
  );
  assert.deepEqual(problems, []);
});

test("names members by their path, however long", async () => {
  const long = `${"folder/".repeat(20)}é.csv`;
  const record = ` path=pax/${long}\n`;
  const archive = createTar(
    {},
    createTarMember("header", `${Buffer.byteLength(record) + 3}${record}`, "x"),
    createTarMember("cut", csv(0, 1)),
    createTarMember("././@LongLink", `gnu/${long}\0`, "L"),
    createTarMember("cut", csv(1, 2)),
    createTarMember("./c.zip", createZip({ "d\\e.csv": csv(2, 3) })),
  );
  const { files } = await readAll(toFile(archive));
  assert.deepEqual(files, [`data/pax/${long}`, `data/gnu/${long}`, "data/c.zip/d/e.csv"]);
});

test("skips and lists members that hold no records", async () => {
  const nonData = {
    README: "stars,text\n5,not a review\n",
    "LICENSE.txt": "All rights reserved.",
    "notes.md": "# Notes",
    "__MACOSX/._a.csv": "\0\x05\x16\x07",
    ".DS_Store": "text",
    logo: Buffer.from("89504e470d0a1a0a", "hex"),
    terms: "%PDF-1.7\n",
    page: "<!DOCTYPE html><p>Hello",
    program: Buffer.alloc(100, 1),
    empty: "",
    emptyArchive: createZip({}),
    letter: createZip({ "[Content_Types].xml": "<Types/>", "word/document.xml": "<document/>" }),
    more: Buffer.from("fd377a585a00", "hex"),
  };
  const data = {
    "license_plate_reviews.txt": csv(0, 2),
    utf16: Buffer.from(`\ufeff${csv(2, 5)}`, "utf16le"),
  };
  const expected = Object.keys(nonData).map((name) => `skipped-file data/${name}`);
  for (const bytes of [
    createZip({ ...nonData, ...data }, { descriptor: "signed" }),
    createTar({ ...nonData, ...data }),
  ]) {
    const result = await readAll(toFile(bytes));
    assert.deepEqual(result.texts, texts(5));
    assert.deepEqual(result.problems, expected);
    assert.equal(result.partial, false);
  }
});

const LARGE_FILES = { "a.csv": csv(0, 2), "b.csv": csv(2, 30_000) };
const TRUNCATED_ARCHIVES = {
  gzip: [gzipSync(csv(0, 30_000)), "data"],
  zip: [createZip(LARGE_FILES), "data/b.csv"],
  "zip with descriptors": [createZip(LARGE_FILES, { descriptor: "signed" }), "data/b.csv"],
  "stored zip": [createZip(LARGE_FILES, { method: 0 }), "data/b.csv"],
  tar: [createTar(LARGE_FILES), "data/b.csv"],
  "tar.gz": [gzipSync(createTar(LARGE_FILES)), "data/b.csv"],
};

for (const [kind, [bytes, file]] of Object.entries(TRUNCATED_ARCHIVES)) {
  test(`a truncated ${kind} gives the records before the cut, marked as partial`, async () => {
    const result = await readAll(toFile(bytes.subarray(0, bytes.length / 2)));
    assert.ok(result.texts.length > 10_000 && result.texts.length < 20_000);
    assert.deepEqual(result.texts.slice(0, -1), texts(result.texts.length - 1));
    assert.deepEqual(
      result.problems.filter((problem) => problem.includes("-input")),
      [`truncated-input ${file}`],
    );
    assert.equal(result.partial, true);
  });
}

test("a truncated zstd frame gives its whole blocks", async () => {
  const bytes = readFileSync(fixturePath("containers/blocks.csv.zst"));
  const { records, partial } = await analyze(bytes.subarray(0, -8));
  assert.ok(records > 30_000 && records < 40_000);
  assert.equal(partial, true);
});

test("a cut between members loses nothing of the one before", async () => {
  const whole = csv(0, 2).trimEnd();
  const result = await readAll(toFile(createTar({ a: whole, b: csv(2, 5) }).subarray(0, 1100)));
  assert.deepEqual(result.texts, texts(2));
  assert.deepEqual(result.problems, ["truncated-input data"]);
});

test("wherever an archive is cut, the result is whole, partial or a typed error", async () => {
  const bytes = createZip({ a: gzipSync(createTar(twoFiles)) }, { descriptor: "signed" });
  for (let length = 4; length < bytes.length; length += 5) {
    await readAll(toFile(bytes.subarray(0, length))).then(
      (result) => assert.ok(result.partial || result.texts.length === 5, `cut at ${length}`),
      (error) =>
        assert.match(`${error.code} ${error.message}`, /^(truncated-input|unreadable-file) .*data/),
    );
  }
});

test("a failed checksum is reported, and the next member is still read", async () => {
  const archive = createZip(twoFiles, { method: 0 });
  archive.write("R", archive.indexOf("review 0"));
  const result = await readAll(toFile(archive));
  assert.deepEqual(result.texts.slice(-3), texts(5).slice(2));
  assert.deepEqual(result.problems, ["corrupt-input data/a.csv"]);

  for (const bytes of [
    gzipSync(createTar(twoFiles)),
    readFileSync(fixturePath("containers/blocks.csv.zst")),
  ]) {
    bytes[bytes.length - 3] ^= 1;
    const { partial, problems } = await analyze(bytes);
    assert.deepEqual([partial, problems.map(({ code }) => code)], [true, ["corrupt-input"]]);
  }
});

const gzipRepeatedly = (bytes, depth) =>
  depth === 0 ? bytes : gzipRepeatedly(gzipSync(bytes), depth - 1);
const zeros = gzipSync(Buffer.alloc(16 << 20));
const REJECTED_ARCHIVES = {
  "an archive with no files": [createZip({ "a/": "" }), "empty-file", /data/],
  "a password": [
    createZip(twoFiles, { encrypted: true }),
    "encrypted-input",
    /data\/a\.csv.*password/,
  ],
  "an unknown zip method": [createZip(twoFiles, { method: 12 }), "unsupported-format", /method 12/],
  "a 7z archive": [Buffer.from("377abcaf271c0004", "hex"), "unsupported-format", /data is a 7z/],
  "an SQLite database": [Buffer.from("SQLite format 3\0\x10\0"), "unsupported-format", /SQLite/],
  "gzip with nothing readable": [
    Buffer.from("1f8b0800000000000003ffff", "hex"),
    "corrupt-input",
    /^data /,
  ],
  "nine levels of nesting": [gzipRepeatedly(csv(0, 5), 9), "limit-exceeded", /8 archives deep/],
  "a bomb": [
    gzipSync(concat(gzipSync(createTar(twoFiles)), ...Array(1000).fill(zeros))),
    "limit-exceeded",
    /500 times/,
  ],
  "zstd that needs dictionary 7": [
    Buffer.from("28b52ffd013807010000", "hex"),
    "corrupt-input",
    /with a dictionary/,
  ],
  "a huge zstd window": [createZstdFrame(csv(0, 5), 31), "limit-exceeded", /window/],
};

for (const [kind, [bytes, code, message]] of Object.entries(REJECTED_ARCHIVES)) {
  test(`rejects ${kind}`, { timeout: 60_000 }, () =>
    assert.rejects(analyze(toFile(bytes)), { code, message }),
  );
}

test("allows eight levels of nesting", async () => {
  assert.deepEqual((await readAll(toFile(gzipRepeatedly(csv(0, 5), 8)))).texts, texts(5));
});

test("rejects more than a million members", { timeout: 120_000 }, async () => {
  const directory = createZip({ "a/": "" }, { method: 0 }).subarray(0, 32);
  const archive = Buffer.alloc(directory.length * 1_000_001, directory);
  await assert.rejects(analyze(archive), { code: "limit-exceeded", message: /1,000,000 members/ });
});

test("deflate64 finds the descriptor wherever its last bit falls", async () => {
  const files = Object.fromEntries(texts(40).map((_, n) => [`${n}.csv`, csv(0, n + 1)]));
  for (const descriptor of ["signed", "bare"]) {
    const result = await readAll(toFile(createZip(files, { method: 9, descriptor })));
    assert.deepEqual([result.texts.length, result.problems], [(40 * 41) / 2, []]);
  }
});

test("decodes zip names as UTF-8, code page 437 or a Unicode path field", async () => {
  const getName = async (path, options) =>
    (await readAll(toFile(createZip({ [path]: csv(0, 2) }, options)))).files[0];
  assert.equal(await getName("größe.csv"), "data/größe.csv");
  assert.equal(
    await getName("old\\gr\x94\xe1e.csv", { nameEncoding: "latin1" }),
    "data/old/größe.csv",
  );
  // In Shift JIS these two bytes are one character, and not a directory before a hidden file.
  assert.equal(await getName("\x83\x5c.csv", { nameEncoding: "latin1" }), "data/â\\.csv");
  const extraField = concat([0x75, 0x70, 12, 0, 1], Buffer.alloc(4), "ソ.csv");
  extraField.writeUInt32LE(crc32("_.csv"), 5);
  assert.equal(await getName("_.csv", { extraField }), "data/ソ.csv");
});

test("bytes after a tar's end marker are listed, and the result is complete", async () => {
  const { files, ...result } = await readAll(toFile(concat(createTar(twoFiles), "signature")));
  const problems = ["skipped-file data/(trailing bytes)"];
  assert.deepEqual(result, { texts: texts(5), problems, partial: false });
});

test("a zeroed header inside a tar is not its end marker", async () => {
  const archive = createTar(twoFiles).fill(0, 1024, 1536);
  const result = await readAll(toFile(archive));
  assert.deepEqual([result.texts, result.partial], [texts(2), true]);
});
