// Writers. Each returns a lazy byte stream.

import { inferLayout } from "../dataframe/layout.ts";
import { findSortedTimeColumns, findTimeColumns } from "../dataframe/time-columns.ts";
import { Connection } from "../execution/connection.ts";
import {
  COMPUTE_OPTIONS,
  type ComputeOptions,
  type Source,
  toEngineSource,
} from "../execution/source.ts";
import { combineSignals, readParts, readSerialized } from "../execution/stream.ts";
import { col } from "../expr/builders.ts";
import type { CsvLayout } from "../generated/types.ts";
import { loadScript } from "../runtime/index.ts";
import { invalidArgumentError } from "../validation/arguments.ts";
import {
  array,
  boolean,
  createValidator,
  nullable,
  oneOf,
  type Validators,
  validateOptions,
} from "../validation/validators.ts";
import type * as Arrow from "./on-demand/arrow.ts";

/** The options of `toCsv`. */
export interface CsvOptions extends ComputeOptions {
  /** The fields or paths to write. By default, every field of any record. */
  columns?: readonly string[];
  /** A comma by default. */
  delimiter?: string;
  /** Puts an apostrophe before text that a spreadsheet would run as a formula. On by default. */
  guardFormulas?: boolean;
  /** Starts with a byte-order mark, which Excel needs in order to read UTF-8. */
  bom?: boolean;
}

/** The options of `toArrow`. */
export interface ArrowOptions extends ComputeOptions {
  /** The IPC stream format (`.arrows`), by default, or the IPC file format (`.arrow`, Feather). */
  format?: "stream" | "file";
}

const CSV_OPTIONS = {
  columns: nullable(array),
  delimiter: createValidator("one ASCII character other than a quote", (value) =>
    /^[\t !#-~]$/.test(String(value)),
  ),
  guardFormulas: boolean,
  bom: boolean,
};

export type ByteStream = ReadableStream<Uint8Array<ArrayBuffer>>;
type Writer = (source: Source, options: ComputeOptions) => AsyncGenerator<Uint8Array>;

export function toJsonLines(source: Source, options: ComputeOptions): ByteStream {
  validateWriterOptions("toJsonLines", options);
  return createByteStream(source, options, (source, options) =>
    readSerialized(source, "jsonLines", options),
  );
}

export function toCsv(records: Source, options: CsvOptions): ByteStream {
  validateWriterOptions("toCsv", options, CSV_OPTIONS);
  const { columns, delimiter = ",", guardFormulas = true, bom = false } = options;
  return createByteStream(records, options, async function* (materialized, options) {
    const layout = columns ? undefined : await inferLayout(materialized, options);
    const names = columns ?? layout?.fields.map(({ name }) => name) ?? [];
    const csv: CsvLayout = {
      columns: names.map((name) => [name, col(name).node]),
      delimiter: delimiter.charCodeAt(0),
      guardFormulas,
    };
    if (bom) yield new TextEncoder().encode("\ufeff");
    yield* readSerialized(layout?.source ?? materialized, { csv }, options);
  });
}

export function toArrow(records: Source, options: ArrowOptions): ByteStream {
  validateWriterOptions("toArrow", options, { format: oneOf("stream", "file") });
  const { format = "stream" } = options;
  return createByteStream(records, options, async function* (materialized, options) {
    const { writeArrow } = await loadScript<typeof Arrow>("arrow.js", materialized.engine);
    const { source, fields } = await inferLayout(materialized, options);
    const timeColumns = new Set([
      ...(await findTimeColumns(source, fields, options)),
      ...(await findSortedTimeColumns(records, options)),
    ]);
    const parts = readParts(source, { columns: { names: null, utf8: true } }, options);
    yield* writeArrow(
      fields.map((field) => ({ ...field, isTime: timeColumns.has(field.name) })),
      parts,
      format,
    );
  });
}

function validateWriterOptions(name: string, options: unknown, validators: Validators = {}): void {
  if (typeof options === "string") {
    throw invalidArgumentError(
      `${name} takes no path. It returns a stream: writeFile(path, bag.${name}()).`,
    );
  }
  validateOptions(name, options, { ...validators, ...COMPUTE_OPTIONS });
}

/** Materializes `source`, so that user functions run once although a table takes two passes. */
function createByteStream(
  source: Source,
  { signal, onProgress, onStray }: ComputeOptions,
  write: Writer,
) {
  const abortController = new AbortController();
  const options = { signal: combineSignals(abortController.signal, signal), onProgress, onStray };
  async function* read() {
    const connection = await Connection.open(toEngineSource(source), options);
    try {
      yield* write(connection.source, options);
    } finally {
      await connection.close();
    }
  }
  const chunks = read();
  const underlyingSource: UnderlyingDefaultSource = {
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (abortController.signal.aborted) return;
      if (done) controller.close();
      else controller.enqueue(value);
    },
    async cancel() {
      abortController.abort();
      await chunks.return();
    },
  };
  return new ReadableStream(underlyingSource, { highWaterMark: 0 }) as ByteStream;
}
