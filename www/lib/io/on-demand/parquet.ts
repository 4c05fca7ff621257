import {
  type Compressors,
  type DecodedArray,
  type FileMetaData,
  flatten,
  type ParquetReadOptions,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaTree,
} from "hyparquet";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { compressors, decompressLz4Raw } from "hyparquet-compressors";
import { toDataView } from "../bytes.ts";
import { JsonWriter, RawJson, Utf8Slice } from "../columnar/json-writer.ts";
import { withPageVerification } from "../columnar/parquet-pages.ts";
import { type ColumnarContext, isPandasIndex } from "../columnar/reader.ts";
import { formatDate, formatInterval, formatTimestamp, MS_PER_DAY } from "../columnar/times.ts";
import type { Decompressor } from "../decompressor.ts";
import type { Seekable } from "../types.ts";

const INTERVAL_BYTES = 12;

/** Yields the rows of a Parquet file as JSON Lines, one row group at a time. */
export async function* readJsonLines(
  source: Seekable,
  { decompressor, limiter, skipColumn }: ColumnarContext,
): AsyncGenerator<Uint8Array> {
  const file = {
    byteLength: source.size,
    slice: (start: number, end = source.size) => source.slice(start, end),
  };
  const metadata = await parquetMetadataAsync(file);
  markIntervalsAsUuids(metadata);
  const fields = parquetSchema(metadata).children.filter((field) => {
    const isBson = containsBson(field);
    if (isBson) skipColumn(field.element.name, "a BSON column");
    return !isBson && !isPandasIndex(field.element.name);
  });
  const names = fields.map(({ element }) => element.name);
  const options = { metadata, parsers: createParsers(), compressors: createCodecs(decompressor) };
  const writer = new JsonWriter(names);

  let rowEnd = 0;
  for (const group of metadata.row_groups) {
    limiter.checkCapacity(Number(group.total_byte_size));
    const [rowStart, rowCount] = [rowEnd, Number(group.num_rows)];
    rowEnd += rowCount;
    if (rowCount === 0) continue;
    const verified = withPageVerification(file, group, decompressor);
    const columns = await readColumns(names, { ...options, file: verified, rowStart, rowEnd });
    if (columns.some((column) => column.length < rowCount))
      throw new Error("a column has too few rows");
    if (columns.some((column, index) => fields[index]?.children.length === 0 && hasHole(column)))
      throw new Error("a column refers to a value that is not in its dictionary");
    yield* writer.writeRows(columns, rowCount);
  }
}

/** The values of one row group, in the order of `names`. */
async function readColumns(names: string[], options: ParquetReadOptions): Promise<DecodedArray[]> {
  const pages = new Map(names.map((name) => [name, [] as DecodedArray[]]));
  await parquetRead({
    ...options,
    columns: names,
    onChunk: ({ columnName, columnData }) => pages.get(columnName)?.push(columnData),
  });
  return names.map((name) => flatten(pages.get(name)));
}

/** A missing value of a flat column is null, never undefined. */
function hasHole(column: DecodedArray): boolean {
  return Array.isArray(column) && column.includes(undefined);
}

function containsBson({ element, children }: SchemaTree): boolean {
  return element.converted_type === "BSON" || children.some(containsBson);
}

/** hyparquet throws on an interval, but passes the bytes of a UUID to a parser that can be replaced. */
function markIntervalsAsUuids({ schema }: FileMetaData): void {
  for (const element of schema.filter(({ converted_type }) => converted_type === "INTERVAL")) {
    Object.assign(element, { converted_type: undefined, logical_type: { type: "UUID" } });
  }
}

function createParsers(): ParquetReadOptions["parsers"] {
  let page: DataView | undefined;
  return {
    timestampFromMilliseconds: (ticks) => formatTimestamp(ticks, 3),
    timestampFromMicroseconds: (ticks) => formatTimestamp(ticks, 6),
    timestampFromNanoseconds: (ticks) => formatTimestamp(ticks, 9),
    dateFromDays: (days) => formatDate(days * MS_PER_DAY),
    jsonFromBytes: RawJson.fromBytes,
    // Strings stay undecoded, and those of one page share a view of it.
    stringFromBytes({ buffer, byteOffset, length }) {
      if (page?.buffer !== buffer) page = new DataView(buffer);
      return new Utf8Slice(page, byteOffset, length);
    },
    uuidFromBytes(bytes) {
      if (bytes.length !== INTERVAL_BYTES) return DEFAULT_PARSERS.uuidFromBytes(bytes);
      const getField = (index: number) => toDataView(bytes).getUint32(index * 4, true);
      return formatInterval(getField(0), getField(1), getField(2) / 1000);
    },
  };
}

function createCodecs(decompressor: Decompressor): Compressors {
  return {
    ...compressors,
    // The library's decoders are JavaScript, and take three times as long.
    GZIP: (page, length) => decompressor.decodeAll("gzip", page, length),
    ZSTD: (page, length) => decompressor.decodeAll("zstd", page, length),
    // The library rejects an empty page, which is the dictionary of a column of nulls.
    LZ4_RAW: (page, length) => (length > 0 ? decompressLz4Raw(page, length) : new Uint8Array()),
  };
}
