// Printing a DataFrame, its datetime type, and its conversion back to a bag or to Arrow.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { Type, tableFromIPC } from "@uwdata/flechette";
import { col, fromSequence, role } from "../../dist/lib/index.js";
import { openRecords, openText } from "../support/records.js";

const readBytes = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());
const DATES = [new Date("2024-02-29T12:30:00.250Z"), null, new Date("1969-07-20T20:17:00Z")];

test("a frame prints as a table", async () => {
  const frame = await fromSequence([
    { stars: 5, text: "Good\n\u001b[31mtea", at: DATES[0] },
    { stars: 10, text: "x".repeat(40), at: null },
  ]).toDataFrame();
  const expected = [
    "   stars  text                              at",
    "   int32  string                            datetime",
    "0      5  Good  [31mtea                     2024-02-29T12:30:00.250Z",
    `1     10  ${"x".repeat(31)}…  null`,
    "[2 rows × 3 columns]",
  ].join("\n");
  assert.deepEqual([String(frame), inspect(frame)], [expected, expected]);
  const long = await fromSequence(Array.from({ length: 100 }, (_, n) => n)).toDataFrame();
  assert.deepEqual(String(long).split("\n").slice(6, 9), [" 4      4", " …      …", "95     95"]);
});

test("dates, UTC timestamps and time expressions are inferred as datetime", async (t) => {
  const records = DATES.map((at) => ({ at, invalid: "2023-02-30T00:00:00Z", day: "2024-01-02" }));
  for (const bag of [fromSequence(records), await openRecords(t, records)]) {
    const frame = await bag.toDataFrame();
    assert.deepEqual(frame.dtypes, { at: "datetime", invalid: "string", day: "string" });
    assert.deepEqual(frame.toRows(), records);
  }
  const reviews = await openText(t, "rating,date\n5,2024-03-01\n");
  const times = reviews.select({ a: role("time"), b: col("date").toTime(), c: col("date").year() });
  const date = new Date("2024-03-01");
  assert.deepEqual((await times.toDataFrame()).toRows(), [{ a: date, b: date, c: 2024 }]);
  assert.deepEqual((await times.sortBy("c").toDataFrame()).toRows(), [
    { a: date, b: date, c: 2024 },
  ]);
  const [a, , c] = tableFromIPC(await readBytes(times.sortBy("c").toArrow())).schema.fields;
  assert.deepEqual([a.type.typeId, c.type.typeId], [Type.Timestamp, Type.Int]);
});

test("meta parses text as the engine does", async () => {
  const toRows = async (values, dtype) =>
    (await fromSequence(values).toDataFrame({ meta: { value: dtype } }))
      .toRows()
      .map((row) => row.value);
  const date = new Date("2024-03-01");
  assert.deepEqual(await toRows(["1 March 2024", 1709251200, null], "datetime"), [
    date,
    date,
    null,
  ]);
  assert.deepEqual(await toRows([" 7", "9007199254740993"], "int64"), [7, 9007199254740993n]);
  await assert.rejects(toRows(["0x10"], "float64"), { code: "wrong-type", message: /row 0.*0x10/ });
  await assert.rejects(toRows([date, "soon"], "datetime"), {
    code: "wrong-type",
    message: /row 1/,
  });
});

test("a frame turns back into a bag that outlives its source", async (t) => {
  const records = [
    { x: 1, other: 5, tags: ["a"] },
    { x: 5, other: 1, tags: [] },
  ];
  const source = await openRecords(t, records, { fields: { rating: "x" } });
  const frame = await source.toDataFrame();
  await source.close();
  await frame
    .toBag()
    .map((record) => record.tags.push("b"))
    .compute();
  assert.deepEqual(await frame.toBag().compute(), records);
  assert.deepEqual(await frame.toBag().map(role("sentiment")).compute(), [-1, 1]);
});

test("a datetime column is a timestamp in Arrow", async () => {
  const frame = await fromSequence(DATES.map((at) => ({ at }))).toDataFrame();
  const table = tableFromIPC(await readBytes(frame.toArrow()), { useDate: true });
  assert.deepEqual(
    [table.schema.fields[0].type.timezone, [...table.getChild("at")]],
    ["UTC", DATES],
  );
});

test("one late value that is no timestamp keeps an Arrow column as text", async (t) => {
  const values = [...Array(200).fill("2024-01-01T00:00:00Z"), "unknown"];
  const bag = await openRecords(
    t,
    values.map((at) => ({ at })),
  );
  assert.deepEqual([...tableFromIPC(await readBytes(bag.toArrow())).getChild("at")], values);
});

test("the Arrow file format has a footer that locates every batch", async (t) => {
  const records = Array.from({ length: 300 }, (_, n) => ({ n, word: "w".repeat(n % 5) }));
  const bag = await openRecords(t, records);
  const bytes = await readBytes(bag.toArrow({ format: "file" }));
  const decode = (part) => new TextDecoder().decode(part);
  assert.deepEqual(
    [decode(bytes.subarray(0, 6)), decode(bytes.subarray(-6))],
    ["ARROW1", "ARROW1"],
  );
  const table = tableFromIPC(bytes);
  assert.ok(table.getChild("n").data.length > 1);
  assert.deepEqual(table.toArray(), records);
  const empty = tableFromIPC(
    await readBytes(bag.filter(col("n").lt(0)).toArrow({ format: "file" })),
  );
  assert.deepEqual([empty.names, empty.numRows], [["n", "word"], 0]);
  assert.equal(empty.getChild("word").type.typeId, Type.Utf8);
});
