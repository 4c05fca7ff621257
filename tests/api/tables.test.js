// Workbooks, Parquet and Arrow. The fixtures are written by tests/fixtures/containers/make.py, which has their values.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { analyze, open } from "../../dist/lib/index.js";
import { createZip } from "../support/archives.js";
import { fixturePath } from "../support/files.js";

const getPath = (name) => fixturePath(`containers/${name}`);
const readFixture = (name) => readFileSync(getPath(name));

async function readRows(input, ...fields) {
  const bag = await open(input);
  return (fields.length > 0 ? bag.select(...fields) : bag).take(10).finally(() => bag.close());
}

const SHEET = [
  { stars: 5, text: 'Crème brûlée, "perfect"', date: "2024-02-29" },
  { stars: 1, text: "Stale.\nNever again", date: "2023-12-31T23:59:58" },
  { stars: 3.5, text: "普通", date: null },
];

for (const name of ["plain.xlsx", "plain.xls", "untidy.xlsx"]) {
  test(`reads ${name}`, async () => assert.deepEqual(await readRows(getPath(name)), SHEET));
}

test("each visible sheet is a file, and a hidden one is listed", async () => {
  const file = new File([readFixture("sheets.xlsx")], "book");
  assert.deepEqual(await readRows(file, "stars", "text", "date"), SHEET);
  const { files, problems } = await analyze(file);
  assert.deepEqual(
    files.map(({ name }) => name),
    ["book/Shop", "book/App"],
  );
  assert.deepEqual(
    problems.map(({ code, file }) => [code, file]),
    [["skipped-file", "book/Draft"]],
  );
});

const TABLE = [
  {
    id: 2n ** 63n - 1n,
    stars: 5,
    text: SHEET[0].text,
    at: "2024-02-29T00:00:00.123456789Z",
    day: "2024-02-29",
    price: 19.99,
    votes: [1, 2],
    user: { name: "a", verified: true },
  },
  {
    id: -(2n ** 53n) - 1n,
    stars: null,
    text: SHEET[1].text,
    at: "1969-12-31T23:59:59.999999999Z",
    day: "1969-12-31",
    price: 0.3,
    votes: [],
    user: null,
  },
  {
    id: 7,
    stars: 3.5,
    text: SHEET[2].text,
    at: null,
    day: null,
    price: null,
    votes: null,
    user: { name: null, verified: false },
  },
];

for (const codec of ["snappy", "zstd", "gzip"]) {
  test(`reads Parquet with ${codec}, every digit intact`, async () => {
    assert.deepEqual(await readRows(getPath(`${codec}.parquet`)), TABLE);
  });
}

test("a Parquet page that fails its checksum ends the file, with a problem", async () => {
  const bytes = readFixture("summed.parquet");
  assert.deepEqual(await readRows(bytes), TABLE);
  bytes[bytes.indexOf(SHEET[2].text) + 2] ^= 1;
  const { records, partial, problems } = await analyze(bytes);
  assert.deepEqual([records, partial], [2, true]);
  const problem = problems.find(({ code }) => code === "corrupt-input");
  assert.match(problem.message, /a page of text fails its checksum/);
});

test("no flipped bit in a Parquet page's header hangs the reader", {
  timeout: 120_000,
}, async () => {
  // The first five bytes are what tells the format.
  for (let bit = 5 * 8; bit < 36 * 8; bit++) {
    const bytes = readFixture("second-version.parquet");
    bytes[bit >> 3] ^= 1 << (bit % 8);
    const outcome = await readRows(bytes).catch(({ code }) => code);
    if (outcome !== "corrupt-input") assert.equal(outcome.length, 3, `bit ${bit}`);
  }
});

test("Parquet keeps every character, and may have a column of nulls under LZ4", async () => {
  const ascii = String.fromCharCode(...Array(128).keys());
  const texts = ["", "é", "x", "éx"].map((start) => start + ascii);
  const expected = texts.map((text) => ({ text, tags: { größe: text }, blank: null }));
  assert.deepEqual(await readRows(getPath("lz4.parquet")), expected);
});

test("converts inside archives and from streams", async () => {
  const archive = createZip({
    book: readFixture("plain.xlsx"),
    table: gzipSync(readFixture("snappy.parquet")),
  });
  const texts = SHEET.map(({ text }) => ({ text }));
  assert.deepEqual(await readRows(new Response(archive), "text"), [...texts, ...texts]);
});

test("a CSV whose first column is called PAR1 is a CSV", async () => {
  assert.deepEqual(await readRows(Buffer.from("PAR1,text\n1,fine\n")), [{ PAR1: 1, text: "fine" }]);
});

for (const name of ["plain.xlsx", "plain.xls", "snappy.parquet"]) {
  test(`half of ${name} is an error alone, and a problem among others`, async () => {
    const bytes = readFixture(name);
    const half = new File([bytes.subarray(0, bytes.length / 2)], "half");
    await assert.rejects(analyze(half), { code: "corrupt-input", message: /^half is damaged/ });
    const { records, partial, problems } = await analyze([half, getPath("plain.xlsx")]);
    assert.deepEqual([records, partial, problems.map(({ file }) => file)], [3, true, ["half"]]);
  });
}

test("a word processor's document is rejected as one", async () => {
  const letter = createZip({
    "[Content_Types].xml": "<Types/>",
    "word/document.xml": "<document/>",
  });
  await assert.rejects(analyze(letter), { code: "unsupported-format", message: /no spreadsheet/ });
});

test("a workbook that declares gigabytes of content is rejected before it is opened", async () => {
  const book = readFixture("plain.xlsx");
  book.writeUInt32LE(4e9, book.indexOf("PK\x01\x02") + 24);
  await assert.rejects(analyze(book), { code: "limit-exceeded" });
});

for (const name of ["huge.parquet", "huge.xlsx"]) {
  test(`the floats of ${name} stay floats beyond 2^53`, async () => {
    assert.deepEqual(await readRows(getPath(name), "mass"), [
      { mass: 2 ** 60 },
      { mass: 6.02214076e23 },
    ]);
  });
}

for (const codec of ["lz4", "zstd"]) {
  test(`reads an Arrow file with ${codec}`, async () => {
    assert.deepEqual(await readRows(getPath(`${codec}.arrow`)), TABLE);
  });
}

test("reads its own Arrow stream, and never takes part of one for the whole", async () => {
  const bag = await open(getPath("snappy.parquet"));
  const stream = await new Response(bag.drop("id").toArrow())
    .arrayBuffer()
    .finally(() => bag.close());
  assert.deepEqual(
    await readRows(stream),
    TABLE.map(({ id, ...row }) => row),
  );
  await assert.rejects(readRows(stream.slice(0, -30)), { code: "corrupt-input" });
});

test("a Parquet JSON column keeps 64-bit integers, and survives NaN and invalid text", async () => {
  const expected = [{ id: 2n ** 53n + 1n, note: "NaN" }, { ratio: null, max: null }, "{oops", null];
  assert.deepEqual(
    await readRows(getPath("json.parquet")),
    expected.map((extra) => ({ extra })),
  );
});

test("a Parquet interval becomes an ISO 8601 duration", async () => {
  assert.deepEqual(await readRows(getPath("interval.parquet")), [
    { wait: "P14M3DT90.5S", id: "123e4567-e89b-12d3-a456-426614174000" },
  ]);
});

const odsCell = (type, attribute, value) =>
  `<table:table-cell office:value-type="${type}" office:${attribute}="${value}"/>`;
const odsRows = [
  [odsCell("string", "string-value", "stars"), odsCell("string", "string-value", "at")],
  [odsCell("float", "value", 5), odsCell("time", "time-value", "PT18H30M00S")],
  [odsCell("float", "value", 1), odsCell("time", "time-value", "P1DT2H3M4.4S")],
].map((cells) => `<table:table-row>${cells.join("")}</table:table-row>`);
const ODS_PARTS = {
  mimetype: "application/vnd.oasis.opendocument.spreadsheet",
  "META-INF/manifest.xml": "<manifest:manifest/>",
  "content.xml": `<office:document-content><table:table table:name="S">${odsRows.join("")}</table:table></office:document-content>`,
};
const ODS_ROWS = [
  { stars: 5, at: "18:30:00" },
  { stars: 1, at: "26:03:04" },
];

test("ODS times become hh:mm:ss", async () => {
  assert.deepEqual(await readRows(createZip(ODS_PARTS)), ODS_ROWS);
});

test("a workbook is recognised whichever member comes first", async () => {
  for (const descriptor of [undefined, "signed"]) {
    const book = createZip(
      { "notes.txt": "first", "b.dat": "second", ...ODS_PARTS },
      { descriptor },
    );
    assert.deepEqual(await readRows(book), ODS_ROWS);
    const nested = new Response(createZip({ book }, { method: 0 }));
    assert.deepEqual(await readRows(nested, "stars", "at"), ODS_ROWS);
  }
});

test("a converted file is labelled with its own format", async () => {
  const { files } = await analyze(
    ["plain.xlsx", "plain.xls", "snappy.parquet", "lz4.arrow"].map(getPath),
  );
  assert.deepEqual(
    files.map(({ container }) => container),
    ["xlsx", "xls", "parquet", "arrow"],
  );
});
