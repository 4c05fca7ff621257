import { StarfoldError } from "../error.ts";
import { Computation, createQuery } from "../execution/computation.ts";
import type { ComputeOptions, Source } from "../execution/source.ts";
import { toExprNodes } from "../execution/udf.ts";
import { col, it } from "../expr/builders.ts";
import { type Getter, toGetter } from "../expr/operand.ts";
import type { MatrixData, Summary } from "../generated/types.ts";
import { getSeriesNumbers } from "../json.ts";
import { createSummaries, findNumericFields } from "../operators/statistics.ts";
import { getLengthRange, tableLimitError, VALUE_COLUMN, withMaterialized } from "./layout.ts";

/** Numbers in one block of memory, with their statistics. */
export interface NumericArray {
  /** Row-major, with NaN for missing ones. */
  data: Float64Array;
  /** `[records]` for a bag of numbers, and otherwise `[records, columns]`. */
  shape: number[];
  columns: string[];
  /** One for each column. */
  statistics: Summary[];
  /** Pearson's, for each pair of columns, over the records that have both; null if undefined. */
  correlation: (number | null)[][];
}

/** The correlation matrix is quadratic in the column count. */
const MAX_COLUMNS = 2048;

type NamedGetters = [name: string, getter: Getter][];

/** The fields or operands in `columns` as an array; by default, all numbers in the records. */
export async function toArray(
  source: Source,
  columns: readonly (string | number)[] | Record<string, unknown> | undefined,
  options: ComputeOptions,
): Promise<NumericArray> {
  if (columns === undefined) {
    return withMaterialized(source, options, async (materialized) =>
      computeArray(materialized, await inferNumericColumns(materialized, options), options),
    );
  }
  const paths = typeof columns === "string" ? [columns] : columns;
  const entries = Array.isArray(paths) ? paths.map((path) => [path, path]) : Object.entries(paths);
  const namedGetters: NamedGetters = entries.map(([name, operand]) => [
    `${name}`,
    toGetter("A column", operand),
  ]);
  return computeArray(source, namedGetters, options);
}

async function inferNumericColumns(source: Source, options: ComputeOptions): Promise<NamedGetters> {
  const schema = await createQuery(source, "schema", null).compute(options);
  if (schema.types.object > 0) return findNumericFields(schema).map((name) => [name, col(name)]);
  if (schema.types.list === 0) return [[VALUE_COLUMN, it]];
  const { shortest, longest } = await getLengthRange(source).compute(options);
  if (shortest !== longest) {
    const message = `An array needs lists of one length, but the lengths range from ${shortest} to ${longest}.`;
    throw new StarfoldError("wrong-type", message);
  }
  return Array.from({ length: longest }, (_, index) => [`${index}`, it.at(index)]);
}

async function computeArray(source: Source, namedGetters: NamedGetters, options: ComputeOptions) {
  if (namedGetters.length > MAX_COLUMNS) throw tableLimitError(`${MAX_COLUMNS} columns`);
  const getters = namedGetters.map(([, getter]) => getter);
  const [records, nodes] = toExprNodes(source, getters);
  const parts = [createQuery(records, "count", null), createQuery(records, "matrix", nodes)];
  const all = Computation.all<unknown>([...parts, ...createSummaries(records, nodes)]);
  const results = (await all.compute(options)) as [number, MatrixData, ...Summary[]];
  const [count, { data, correlation }, ...statistics] = results;
  return {
    data: getSeriesNumbers(data) as Float64Array,
    shape: getters.length === 1 && getters[0] === it ? [count] : [count, namedGetters.length],
    columns: namedGetters.map(([name]) => name),
    statistics,
    correlation,
  };
}
