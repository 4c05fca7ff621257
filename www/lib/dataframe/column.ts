// Column types, and the conversion of values to a column's array.
import { StarfoldError } from "../error.ts";
import { encodeJson } from "../json.ts";
import { toTimestamp } from "./datetime.ts";

/**
 * The array of each column type. A missing value is NaN in a `Float64Array`, and otherwise null.
 */
export interface Columns {
  int32: Int32Array;
  int64: BigInt64Array;
  float64: Float64Array;
  /** Milliseconds since 1970, in UTC. */
  datetime: Float64Array;
  bool: (boolean | null)[];
  string: (string | null)[];
  object: unknown[];
}

/** The type of a column. */
export type Dtype = keyof Columns;
/** The values of a column. */
export type Column = Columns[Dtype];

export interface TypedColumn {
  dtype: Dtype;
  values: Column;
}

/** Each returns undefined for a value that its type cannot represent. Text is not parsed here. */
const CONVERTERS: Record<Dtype, (value: unknown) => unknown> = {
  int32: (value) => (typeof value === "number" && (value | 0) === value ? value : undefined),
  int64(value) {
    if (typeof value !== "bigint" && !Number.isSafeInteger(value)) return undefined;
    const integer = BigInt(value as number | bigint);
    return BigInt.asIntN(64, integer) === integer ? integer : undefined;
  },
  float64: toFloat,
  datetime: (value) => toFloat(value) ?? toTimestamp(value),
  bool: (value) => (value === null || typeof value === "boolean" ? value : undefined),
  string: (value) => (value === null || typeof value === "string" ? value : encodeJson(value)),
  object: (value) => value,
};

const TYPED_ARRAYS = {
  int32: Int32Array,
  int64: BigInt64Array,
  float64: Float64Array,
  datetime: Float64Array,
};

export const DTYPES = Object.keys(CONVERTERS) as Dtype[];

export function hasTypedArray(dtype: Dtype): boolean {
  return dtype in TYPED_ARRAYS;
}

/** The narrowest type that represents all of `values` without loss. */
export function inferDtype(values: unknown[]): Dtype {
  const types = new Set<string>();
  let lastType: string | undefined;
  for (const value of values) {
    if (value === null || typeof value === lastType) continue;
    lastType = typeof value;
    types.add(lastType);
  }
  if (
    types.size > 0 &&
    values.every((value) => value === null || toTimestamp(value) !== undefined)
  ) {
    return "datetime";
  }
  const fits = (dtype: Dtype) => values.every((value) => CONVERTERS[dtype](value) !== undefined);
  switch ([...types].sort().join()) {
    case "number":
      return fits("int32") ? "int32" : "float64";
    case "bigint":
    case "bigint,number":
      return fits("int64") ? "int64" : "object";
    case "boolean":
      return "bool";
    case "string":
      return "string";
    default:
      return "object";
  }
}

/** Throws `wrong-type` if a value does not fit `dtype`. */
export function toColumn(name: string, values: unknown[], dtype: Dtype): Column {
  const converted = values.map(CONVERTERS[dtype]);
  const row = converted.indexOf(undefined);
  if (row >= 0) {
    const actual = `row ${row} holds ${encodeJson(values[row]).slice(0, 80)}`;
    throw new StarfoldError("wrong-type", `The column "${name}" must be ${dtype}, but ${actual}.`);
  }
  return hasTypedArray(dtype)
    ? new TYPED_ARRAYS[dtype as "int32"](converted as number[])
    : converted;
}

/** The value at `row` as a record holds it: an integer is a `bigint` only if it has to be. */
export function getValue({ dtype, values }: TypedColumn, row: number): unknown {
  const value = values[row];
  if (Number.isNaN(value)) return null;
  if (dtype === "datetime") return new Date(value as number);
  return dtype === "int64" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

function toFloat(value: unknown): number | undefined {
  if (value === null) return Number.NaN;
  return typeof value === "number" || typeof value === "bigint" ? Number(value) : undefined;
}
