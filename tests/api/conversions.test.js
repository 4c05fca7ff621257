// Conversion of a bag to DataFrames, arrays and files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tableFromIPC } from "@uwdata/flechette";
import { col, fromSequence } from "../../dist/lib/index.js";
import { openRecords, openText } from "../support/records.js";

const readText = (stream) => new Response(stream).text();
const leadingRecords = Array.from({ length: 100 }, (_, n) => ({
  n,
  half: n,
  gap: n,
  word: "w",
  ok: true,
}));
const lastRecord = { n: 100, half: 0.5, gap: null, word: 3, extra: [1] };

test("a late null, float or field widens a frame", async (t) => {
  const frame = await (await openRecords(t, [...leadingRecords, lastRecord])).toDataFrame();
  assert.deepEqual(frame.dtypes, {
    n: "int32",
    half: "float64",
    gap: "float64",
    word: "object",
    ok: "bool",
    extra: "object",
  });
  assert.deepEqual(frame.shape, [101, 6]);
  assert.deepEqual(frame.head(2).column("n"), Int32Array.of(0, 1));
  assert.deepEqual(frame.column("gap").slice(99), Float64Array.of(99, Number.NaN));
  assert.deepEqual(frame.head(1).toRows(), [{ ...leadingRecords[0], extra: null }]);
  assert.deepEqual(frame.toRows()[100], { ...lastRecord, ok: null });
});

test("big integers stay exact in a frame", async () => {
  const rows = [
    { id: 2n ** 60n + 1n, huge: 2n ** 70n },
    { id: 1, huge: 1 },
  ];
  const frame = await fromSequence(rows).toDataFrame();
  assert.deepEqual([frame.dtypes, frame.toRows()], [{ id: "int64", huge: "object" }, rows]);
});

test("meta chooses, orders and types the columns", async () => {
  const bag = fromSequence([{ a: 1, b: "2.5", c: null }]);
  const frame = await bag.toDataFrame({ meta: { b: "float64", a: "string" } });
  assert.deepEqual([frame.columns, frame.toRows()], [["b", "a"], [{ b: 2.5, a: "1" }]]);
  await assert.rejects(bag.toDataFrame({ meta: { c: "int32" } }), {
    code: "wrong-type",
    message: /"c".*row 0/,
  });
  await assert.rejects(bag.toDataFrame({ columns: ["bb"] }), { code: "unknown-field" });
  const empty = await fromSequence([]).toDataFrame({ meta: { a: "int32" } });
  assert.deepEqual([empty.shape, empty.column("a")], [[0, 1], new Int32Array()]);
});

test("pairs and scalars convert to tables", async () => {
  const words = fromSequence(["a", "b", "a"]);
  const frame = await words.frequencies().toDataFrame({ columns: ["word", "n"] });
  assert.deepEqual(frame.toRows(), [
    { word: "a", n: 2 },
    { word: "b", n: 1 },
  ]);
  assert.equal(await readText(words.frequencies().toCsv()), "0,1\na,2\nb,1\n");
  assert.equal(await readText(words.toCsv()), "value\na\nb\na\n");
  await assert.rejects(readText(words.concat([{ a: 1 }]).toCsv()), { code: "wrong-type" });
});

test("records whose keys are ids exceed the column limit", async () => {
  const bag = fromSequence(Array.from({ length: 17_000 }, (_, n) => ({ [`id${n}`]: n })));
  await assert.rejects(bag.toDataFrame(), { code: "limit-exceeded" });
  await assert.rejects(readText(bag.toCsv()), { code: "limit-exceeded" });
});

test("numbers, lists and fields become arrays", async () => {
  const numbers = await fromSequence([1, null, 3]).toArray();
  assert.deepEqual([numbers.data, numbers.shape], [Float64Array.of(1, Number.NaN, 3), [3]]);
  const lists = await fromSequence([
    [1, 6],
    [2, 4],
    [3, 2],
  ]).toArray();
  assert.deepEqual([lists.data, lists.shape], [Float64Array.of(1, 6, 2, 4, 3, 2), [3, 2]]);
  assert.deepEqual(
    [lists.statistics[1].mean, lists.correlation],
    [
      4,
      [
        [1, -1],
        [-1, 1],
      ],
    ],
  );
  const fields = await fromSequence([{ a: 1, word: "x", b: 2 }]).toArray();
  assert.deepEqual(
    [fields.columns, fields.correlation[0]],
    [
      ["a", "b"],
      [null, null],
    ],
  );
  await assert.rejects(fromSequence([[1], [1, 2]]).toArray(), { code: "wrong-type" });
});

test("CSV quotes what it must, and keeps formulas as text", async (t) => {
  const records = [
    { "=a": "=1+1", b: -2, c: 'x,"y"\nz' },
    { "=a": " @cmd", b: "-5", d: { e: [1] } },
  ];
  const bag = await openRecords(t, records, { blocksize: 1 });
  assert.equal(
    await readText(bag.toCsv()),
    `'=a,b,c,d\n'=1+1,-2,"x,""y""\nz",\n' @cmd,-5,,"{""e"":[1]}"\n`,
  );
  const options = { columns: ["=a", "d.e.0"], delimiter: "\t", guardFormulas: false };
  assert.equal(await readText(bag.toCsv(options)), "=a\td.e.0\n=1+1\t\n @cmd\t1\n");
  const [firstByte] = new Uint8Array(await new Response(bag.toCsv({ bom: true })).arrayBuffer());
  assert.equal(firstByte, 0xef);
});

test("a writer runs each function once, and a reader can stop early", async (t) => {
  const bag = await openRecords(t, leadingRecords);
  let calls = 0;
  assert.equal((await readText(bag.filter(() => ++calls).toCsv())).split("\n").length, 102);
  assert.equal(calls, 100);
  const reader = bag.toJsonLines().getReader();
  await reader.read();
  await reader.cancel();
  assert.equal(await bag.count(), 100);
});

test("JSON Lines round-trips", async (t) => {
  const lines = '{"id":12345678901234567890,"a":[1.5,{"b":null}]}\n"é\\n"\n';
  assert.equal(
    await readText((await openText(t, lines, { format: "jsonl" })).toJsonLines()),
    lines,
  );
});

test("Arrow has one schema for all batches, nested types included", async (t) => {
  const jobs = [
    { title: "cook", years: 2 },
    { title: null, years: 1.5 },
  ];
  const bag = await openRecords(t, [...leadingRecords, { ...lastRecord, jobs }]);
  const table = tableFromIPC(await new Response(bag.toArrow()).arrayBuffer());
  const rows = JSON.parse(
    JSON.stringify(table.toArray(), (_, v) => (ArrayBuffer.isView(v) ? [...v] : v)),
  );
  assert.ok(table.getChild("n").data.length > 1);
  assert.deepEqual(rows[1], { ...leadingRecords[1], extra: null, jobs: null });
  assert.deepEqual(rows.slice(100), [{ ...lastRecord, word: "3", ok: null, jobs }]);
});

test("a CSV file of an empty result keeps its columns", async (t) => {
  const toCsvText = (bag) => new Response(bag.toCsv()).text();
  const bag = await openText(t, "rating,text\n5,Fine\n4,Good\n");
  const empty = bag.filter(col("rating").lt(0));
  assert.equal(await toCsvText(empty), "rating,text\n");
  assert.equal(await toCsvText(empty.distinct().derive({ n: 1 }).drop("text")), "rating,n\n");
  assert.equal(await toCsvText(bag.where({ search: "stale" })), "rating,text\n");
  assert.equal(await toCsvText(await openText(t, "rating,text\n")), "rating,text\n");
  assert.equal(await toCsvText(fromSequence([])), "");
});

test("a frame of an empty result keeps its columns", async (t) => {
  const bag = await openText(t, "rating,text\n5,Fine\n4,Good\n");
  const getShape = async (empty) => {
    const { columns, length } = await empty.toDataFrame();
    return [columns, length];
  };
  const alwaysFalse = col("rating").lt(0);
  let calls = 0;
  const numbered = bag.map(({ rating }) => ({ rating, n: ++calls }));
  assert.deepEqual(await getShape(bag.filter(alwaysFalse)), [["rating", "text"], 0]);
  assert.deepEqual(await getShape(numbered.filter(alwaysFalse)), [["rating", "n"], 0]);
  assert.equal(calls, 2);
  assert.deepEqual(await getShape(await openText(t, "rating,text\n")), [["rating", "text"], 0]);
  assert.deepEqual(await getShape(fromSequence([])), [[], 0]);
});

/** Fields whose presence and type vary between partitions. */
const irregularRecords = Array.from({ length: 6000 }, (_, n) => ({
  n,
  ...(n % 7 > 0 && { text: n > 3000 && n < 3500 ? null : `é’${"x".repeat(n % 40)}😀` }),
  mixed: n < 2000 ? n : n < 4000 ? `${n}` : [n, "a", true, null][n % 4],
  ...(n > 5000 && { late: n / 2 }),
  flag: n < 1000 ? null : n % 2 === 0,
}));
const getColumn = (name) => irregularRecords.map((record) => record[name] ?? null);

test("a frame has each record's values, when fields vary between partitions", async (t) => {
  const bag = await openRecords(t, irregularRecords);
  const frame = await bag.concat(bag).toDataFrame();
  assert.deepEqual(frame.columns, ["n", "mixed", "flag", "text", "late"]);
  for (const name of frame.columns) {
    const values = frame.toRows().map((row) => row[name]);
    assert.deepEqual(values, [...getColumn(name), ...getColumn(name)], name);
  }
  const selected = await bag.toDataFrame({ columns: ["text", "n"] });
  assert.deepEqual([selected.columns, selected.column("text")], [["text", "n"], getColumn("text")]);
  await assert.rejects(async () => bag.toDataFrame({ columns: ["txet"] }), /fields are: n, mixed/);
});

test("Arrow has each record's values, when fields vary between partitions", async (t) => {
  const bytes = await new Response(
    (await openRecords(t, irregularRecords)).toArrow(),
  ).arrayBuffer();
  const table = tableFromIPC(bytes);
  for (const name of ["n", "text", "late", "flag"]) {
    assert.deepEqual([...table.getChild(name)], getColumn(name), name);
  }
  const formatted = getColumn("mixed").map((value) => (value === null ? null : String(value)));
  assert.deepEqual([...table.getChild("mixed")], formatted);
});

test("sparse records convert to a frame and to Arrow", async (t) => {
  const sparse = Array.from({ length: 2500 }, (_, n) => ({ [`id${n % 1000}`]: `v${n}` }));
  const bag = await openRecords(t, sparse, { blocksize: 2 ** 20 });
  const expected = sparse.map((record) => record.id999 ?? null);
  assert.deepEqual((await bag.toDataFrame()).column("id999"), expected);
  const table = tableFromIPC(await new Response(bag.toArrow()).arrayBuffer());
  assert.deepEqual([...table.getChild("id999")], expected);
});

test("columns with integer names keep their position", async (t) => {
  const bag = await openText(t, "shop,2020,2019\nA,1,2\nB,3,4\n", { header: true });
  assert.deepEqual((await bag.toDataFrame()).columns, ["shop", "2020", "2019"]);
  assert.equal(await readText(bag.select("shop", "2019").toCsv()), "shop,2019\nA,2\nB,4\n");
});

test("a constant has no correlation, even if its mean is rounded", async () => {
  for (const length of [10, 1000]) {
    const records = Array.from({ length }, (_, n) => ({ a: 0.1, b: 4.7, n }));
    const { correlation } = await fromSequence(records).toArray();
    const empty = [null, null, null];
    assert.deepEqual(correlation, [empty, empty, [null, null, 1]]);
  }
});
