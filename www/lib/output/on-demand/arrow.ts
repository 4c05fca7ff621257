// Arrow's IPC formats, through Flechette. Downloaded when it is first used.
import {
  batchType,
  bool,
  Column,
  columnFromArray,
  type DataType,
  field,
  float64,
  int64,
  list,
  struct,
  TimeUnit,
  tableFromColumns,
  tableToIPC,
  timestamp,
  utf8,
} from "@uwdata/flechette";
import type { PagePart, Schema, TextsData } from "../../generated/types.ts";
import { createSeriesReader, decodeBatch, encodeJson, type Row } from "../../json.ts";
import { type Block, encodeFooter, FILE_MAGIC, getMetadataLength } from "./arrow-footer.ts";

/** An Arrow type, and the conversion of a non-null value to it. */
interface Mapping {
  type: DataType;
  convert(value: unknown): unknown;
}

/** A continuation marker and a length of 0. */
const END_OF_STREAM = [255, 255, 255, 255, 0, 0, 0, 0];

/** A top-level field. */
type Field = Schema & { isTime?: boolean };

/** The schema, then a record batch for each part. The file format adds a header and a footer. */
export async function* writeArrow(
  fields: Field[],
  parts: AsyncIterable<[PagePart, unknown?]>,
  format: "stream" | "file",
) {
  const [schema] = encodeMessages(fields, (field) => createColumn(field, []));
  const blocks: Block[] = [];
  let offset = FILE_MAGIC.length + schema.length;
  if (format === "file") yield Uint8Array.from(FILE_MAGIC);
  yield schema;
  for await (const [part] of parts) {
    if (part.count === 0 || fields.length === 0) continue;
    const [, batch] = encodeMessages(fields, createColumnReader(part));
    const metadataLength = getMetadataLength(batch);
    blocks.push({ offset, metadataLength, bodyLength: batch.length - metadataLength });
    offset += batch.length;
    yield batch;
  }
  yield Uint8Array.from(END_OF_STREAM);
  if (format === "file")
    yield encodeFooter(
      fields.map((field) => [field.name, createColumn(field, [null])]),
      blocks,
    );
}

type ColumnReader = (schema: Field) => Column<unknown>;

/** The library writes whole streams, so each batch is cut out of a stream of its own. */
function encodeMessages(
  fields: Schema[],
  readColumn: ColumnReader,
): [schema: Uint8Array, batch: Uint8Array] {
  const table = tableFromColumns(fields.map((schema) => [schema.name, readColumn(schema)]));
  const stream = tableToIPC(table, { format: "stream" }) as Uint8Array;
  const end = getMetadataLength(stream);
  return [stream.subarray(0, end), stream.subarray(end, -END_OF_STREAM.length)];
}

function createColumnReader({ count, batch, columns }: PagePart): ColumnReader {
  if (!columns) {
    const rows = decodeBatch(batch);
    return (schema) =>
      createColumn(
        schema,
        rows.map((row) => getField(row, schema.name)),
      );
  }
  const byName = new Map(columns.map(({ name, series }) => [name, series]));
  return (schema) => {
    const series = byName.get(schema.name);
    if (!series || ("texts" in series && series.texts.missing === count)) {
      return createColumn(schema, Array(count).fill(null));
    }
    if ("texts" in series) {
      const texts = createUtf8Column(series.texts, count);
      return schema.isTime ? createColumn(schema, [...texts]) : texts;
    }
    const read = createSeriesReader(series);
    return createColumn(
      schema,
      Array.from({ length: count }, (_, row) => read(row)),
    );
  };
}

/** A column with any text is a `utf8` column, and the engine's buffers have Arrow's layout. */
function createUtf8Column({ utf8: values, offsets, validity, missing }: TextsData, length: number) {
  const type = utf8();
  const starts = new Int32Array(offsets.buffer, offsets.byteOffset, length + 1);
  const layout = { length, nullCount: missing, type, validity, values, offsets: starts };
  return new Column([new (batchType(type))(layout)], type);
}

function createColumn(schema: Field, values: unknown[]): Column<unknown> {
  const { type, convert } = getMapping(schema);
  return columnFromArray(
    values.map((value) => convertNullable(convert, value)),
    type,
  );
}

/** Values of mixed types, and integers that may not fit in 64 bits, are written as text. */
function getMapping({ count, types, fields, items, isTime }: Field): Mapping {
  if (isTime) {
    const convert = (value: unknown) =>
      typeof value === "string" ? Date.parse(value) : Math.round(value as number);
    return { type: timestamp(TimeUnit.MILLISECOND, "UTC"), convert };
  }
  const areAll = (typeCount: number) => typeCount > 0 && typeCount === count - types.null;
  const identity = (value: unknown) => value;
  if (areAll(types.boolean)) return { type: bool(), convert: identity };
  if (areAll(types.integer)) return { type: int64(), convert: (value) => BigInt(value as number) };
  if (areAll(types.integer + types.float)) return { type: float64(), convert: identity };
  if (areAll(types.list) && items) {
    const { type, convert } = getMapping(items);
    const convertAll = (value: unknown) =>
      (value as unknown[]).map((item) => convertNullable(convert, item));
    return { type: list(field("item", type)), convert: convertAll };
  }
  // The library's structs are plain objects, which cannot have this field.
  if (
    areAll(types.object) &&
    fields.length > 0 &&
    fields.every(({ name }) => name !== "__proto__")
  ) {
    const parts = fields.map((schema) => ({ name: schema.name, ...getMapping(schema) }));
    const convertAll = (value: unknown) =>
      Object.fromEntries(
        parts.map((child) => [
          child.name,
          convertNullable(child.convert, getField(value, child.name)),
        ]),
      );
    return { type: struct(parts.map(({ name, type }) => field(name, type))), convert: convertAll };
  }
  return {
    type: utf8(),
    convert: (value) => (typeof value === "string" ? value : encodeJson(value)),
  };
}

function getField(record: unknown, name: string): unknown {
  return record && Object.hasOwn(record, name) ? (record as Row)[name] : null;
}

function convertNullable(convert: Mapping["convert"], value: unknown): unknown {
  return value === null ? null : convert(value);
}
