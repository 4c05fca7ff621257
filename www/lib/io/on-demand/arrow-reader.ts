import {
  type Batch,
  CompressionType,
  type DataType,
  IntervalUnit,
  setCompressionCodec,
  Type,
  tableFromIPC,
} from "@uwdata/flechette";
import { utf8 } from "../bytes.ts";
import { JsonWriter } from "../columnar/json-writer.ts";
import { type ColumnarContext, isPandasIndex } from "../columnar/reader.ts";
import { formatDate, formatInterval, formatTimestamp } from "../columnar/times.ts";
import type { Seekable } from "../types.ts";

/** Converts a non-null Arrow value to one that {@link JsonWriter} takes. */
// biome-ignore lint/suspicious/noExplicitAny: the Arrow type determines the type of the value
type Converter = (value: any) => unknown;

/** Yields the rows of an Arrow IPC file or stream as JSON Lines, one record batch at a time. */
export async function* readJsonLines(
  file: Seekable,
  context: ColumnarContext,
): AsyncGenerator<Uint8Array> {
  const bytes = await file.slice(0, file.size);
  registerCodecs(context);
  const table = tableFromIPC(bytes, { useBigInt: true, useBigIntTimestamp: true });
  const fields = table.schema.fields
    .map(({ name, type }, index) => ({
      name,
      convert: createConverter(type),
      batches: table.getChildAt(index).data as Batch<unknown>[],
    }))
    .filter(({ name }) => !isPandasIndex(name));
  const writer = new JsonWriter(fields.map(({ name }) => name));
  for (const [index, { length }] of fields[0]?.batches.entries() ?? []) {
    const columns = fields.map(({ batches, convert }) =>
      Array.from({ length }, (_, row) => convert(batches[index]?.at(row))),
    );
    yield* writer.writeRows(columns, length);
  }
}

function registerCodecs({ decompressor, limiter }: ColumnarContext): void {
  // The library decompresses every buffer before it returns the first batch.
  let totalBytes = 0;
  const codecs = [
    [CompressionType.LZ4_FRAME, "lz4"],
    [CompressionType.ZSTD, "zstd"],
  ] as const;
  for (const [type, codec] of codecs) {
    setCompressionCodec(type, {
      encode: (bytes) => bytes,
      decode(bytes, length) {
        totalBytes += length;
        limiter.checkCapacity(totalBytes);
        return decompressor.decodeAll(codec, bytes, length);
      },
    });
  }
}

function createConverter(type: DataType): Converter {
  const convert = createNonNullConverter(type);
  return (value) => (value === null ? null : convert(value));
}

function createNonNullConverter(type: DataType): Converter {
  switch (type.typeId) {
    case Type.Dictionary:
      return createConverter(type.dictionary);
    case Type.RunEndEncoded:
      return createConverter(type.children[1].type);
    case Type.Date:
      return formatDate;
    case Type.Timestamp:
      return (ticks) => formatTimestamp(ticks, type.unit * 3);
    case Type.Interval:
      if (type.unit === IntervalUnit.YEAR_MONTH) return (months) => formatInterval(months, 0, 0);
      if (type.unit === IntervalUnit.DAY_TIME) return ([d, ms]) => formatInterval(0, d, ms / 1e3);
      return ([months, days, nanoseconds]) => formatInterval(months, days, nanoseconds / 1e9);
    case Type.Binary:
    case Type.LargeBinary:
    case Type.BinaryView:
      return (bytes) => utf8.decode(bytes);
    case Type.List:
    case Type.LargeList:
    case Type.ListView:
    case Type.LargeListView:
    case Type.FixedSizeList: {
      const convertItem = createConverter(type.children[0].type);
      return (items) => Array.from(items, convertItem);
    }
    case Type.Struct: {
      const fields = type.children.map(({ name, type }) => [name, createConverter(type)] as const);
      return (struct) =>
        Object.fromEntries(fields.map(([name, convert]) => [name, convert(struct[name])]));
    }
    case Type.Map: {
      const { children } = type.children[0].type as Extract<DataType, { children: unknown }>;
      const convert = createConverter(children[1]?.type as DataType);
      return (entries: [unknown, unknown][]) =>
        Object.fromEntries(entries.map(([key, value]) => [key, convert(value)]));
    }
    default:
      return (value) => value;
  }
}
