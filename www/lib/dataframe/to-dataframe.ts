import { asStarfoldError } from "../error.ts";
import { type Computation, deferComputation, foldOnHost } from "../execution/computation.ts";
import {
  COMPUTE_OPTIONS,
  type ComputeOptions,
  isHostSource,
  type Source,
  withStep,
} from "../execution/source.ts";
import { readParts } from "../execution/stream.ts";
import { collectRecords, createArraySource } from "../execution/udf.ts";
import { it } from "../expr/builders.ts";
import { decodeBatch } from "../json.ts";
import { array, nullable, oneOf, recordOf, validateOptions } from "../validation/validators.ts";
import {
  DTYPES,
  type Dtype,
  hasTypedArray,
  inferDtype,
  type TypedColumn,
  toColumn,
} from "./column.ts";
import { ColumnBuffer } from "./column-buffer.ts";
import { DataFrame, type FrameContext } from "./dataframe.ts";
import { toTimestamp } from "./datetime.ts";
import { inferUnfilteredFields, withMaterialized } from "./layout.ts";
import { findSortedTimeColumns } from "./time-columns.ts";

/** Which columns a frame has. By default, every field of any record, typed by all its values. */
export interface FrameOptions extends ComputeOptions {
  /** The columns to keep, in order; for records that are lists, the names of their positions. */
  columns?: readonly string[];
  /** The same, each with its type. A value that does not fit its type is an error. */
  meta?: Readonly<Record<string, Dtype>>;
}

/** A number and a Unix time, so that the engine does not reject a column with no valid value. */
const VALID_SENTINEL = 1e9;

export function toFrame(
  source: Source,
  frameOptions: FrameOptions,
  createBag: FrameContext["createBag"],
): Computation<DataFrame<unknown>> {
  validateOptions("toDataFrame", frameOptions, {
    columns: nullable(array),
    meta: nullable(recordOf(oneOf(...DTYPES))),
    ...COMPUTE_OPTIONS,
  });
  const dtypes = new Map(Object.entries(frameOptions.meta ?? {}));
  const names = frameOptions.columns ?? (frameOptions.meta && [...dtypes.keys()]);
  const context = { datasets: [], engine: source.engine, roles: source.roles, createBag };

  async function createFrame(buffer: ColumnBuffer, options: ComputeOptions) {
    const columns = new Map<string, TypedColumn>();
    for (const [name, values] of buffer.getColumns()) {
      const isTime = buffer.timeColumns.has(name);
      const dtype = dtypes.get(name) ?? (isTime ? "datetime" : inferDtype(values));
      if (dtypes.has(name) && hasTypedArray(dtype) && !isTime)
        await parseInEngine(values, dtype, source, options);
      columns.set(name, { dtype, values: toColumn(name, values, dtype) });
    }
    return new DataFrame<unknown>(columns, buffer.length, context);
  }

  if (isHostSource(source) && !source.jsonLines) {
    return foldOnHost(source, (options) => {
      const buffer = new ColumnBuffer(names);
      return {
        add: (batch) => buffer.addRecords(batch),
        finish: () => createFrame(buffer, options),
      };
    });
  }
  return deferComputation(async (options) => {
    const read = (materialized: Source) => readColumns(materialized, names, options);
    const sortedTimeColumns = await findSortedTimeColumns(source, options);
    const buffer = await withMaterialized(source, options, read);
    for (const name of sortedTimeColumns) buffer.timeColumns.add(name);
    return createFrame(buffer, options);
  });
}

async function readColumns(
  source: Source,
  names: readonly string[] | undefined,
  options: ComputeOptions,
): Promise<ColumnBuffer> {
  const buffer = new ColumnBuffer(names);
  const columns = { names: names?.map(String) ?? null, utf8: false };
  for await (const [part] of readParts(source, { columns }, options)) {
    if (part.columns) buffer.addColumns(part.columns, part.count);
    else buffer.addRecords(decodeBatch(part.batch));
  }
  return buffer.length > 0 || names
    ? buffer
    : new ColumnBuffer(await inferEmptyColumns(source, options));
}

/** A consumed stream cannot be read for its column names, and gives a frame without columns. */
async function inferEmptyColumns(source: Source, options: ComputeOptions): Promise<string[]> {
  const fields = await inferUnfilteredFields(source, options).catch((error) => {
    if (asStarfoldError(error)?.code !== "stream-consumed") throw error;
    return [];
  });
  return fields.map(({ name }) => name);
}

/** Replaces, in place, each value that `toNumber()` or `toTime()` can convert for `dtype`. */
async function parseInEngine(
  values: unknown[],
  dtype: Dtype,
  { engine }: Source,
  { signal }: ComputeOptions,
) {
  const isTime = dtype === "datetime";
  const needsParsing = (value: unknown) =>
    isTime
      ? value !== null && toTimestamp(value) === undefined
      : typeof value === "string" || typeof value === "boolean";
  const rows = [...values.keys()].filter((row) => needsParsing(values[row]));
  if (rows.length === 0) return;
  const inputs = createArraySource(engine, [...rows.map((row) => values[row]), VALID_SENTINEL]);
  const { node } = isTime ? it.toTime() : it.toNumber();
  const parsed = await collectRecords(withStep(inputs, { map: node })).compute({ signal });
  // What does not parse stays, as text, for `toColumn` to report.
  for (const [index, row] of rows.entries()) values[row] = parsed[index] ?? String(values[row]);
}
