import type { Bag } from "../bag/bag.ts";
import { StarfoldError } from "../error.ts";
import type { Computation } from "../execution/computation.ts";
import { createHostSource, type Lineage, type Source } from "../execution/source.ts";
import { BATCH_RECORDS } from "../execution/udf.ts";
import type { Summary } from "../generated/types.ts";
import { type Row, setField } from "../json.ts";
import { describe } from "../operators/statistics.ts";
import { nonNegativeInteger } from "../validation/validators.ts";
import { type Column, type Dtype, getValue, hasTypedArray, type TypedColumn } from "./column.ts";
import { formatTable } from "./format.ts";

/** What a frame inherits from its bag. `createBag` is injected, since a bag imports this module. */
export interface FrameContext extends Lineage {
  createBag(source: Source): Bag<never>;
}

type NamedColumns = [name: string, column: TypedColumn][];

/** A table in memory, with one typed array or plain array for each column. */
export class DataFrame<T = Row> {
  /** The number of rows. */
  readonly length: number;
  readonly #columns: Map<string, TypedColumn>;
  readonly #context: FrameContext;

  /** Internal: use `bag.toDataFrame()`. */
  constructor(columns: Map<string, TypedColumn>, length: number, context: FrameContext) {
    this.length = length;
    this.#columns = columns;
    this.#context = context;
  }

  /** The columns' names. */
  get columns(): string[] {
    return [...this.#columns.keys()];
  }

  /** Each column's type. */
  get dtypes(): Record<string, Dtype> {
    return Object.fromEntries([...this.#columns].map(([name, { dtype }]) => [name, dtype]));
  }

  /** The numbers of rows and of columns. */
  get shape(): [rows: number, columns: number] {
    return [this.length, this.#columns.size];
  }

  /** A column's values, not copied. */
  column(name: (keyof T & string) | (string & {})): Column {
    const column = this.#columns.get(name);
    if (column) return column.values;
    const names = this.columns.slice(0, 20).join(", ");
    throw new StarfoldError("unknown-field", `There is no column "${name}". There are: ${names}.`);
  }

  /** The first `n` rows. */
  head(n = 5): DataFrame<T> {
    nonNegativeInteger("n", n);
    const length = Math.min(n, this.length);
    const columns = new Map<string, TypedColumn>();
    for (const [name, { dtype, values }] of this.#columns) {
      columns.set(name, { dtype, values: values.slice(0, length) });
    }
    return new DataFrame(columns, length, this.#context);
  }

  /** Each row as an object that has every column, with null for a missing value. */
  toRows(): T[] {
    return createRows([...this.#columns], 0, this.length) as T[];
  }

  /** The rows as a bag. It needs no closing, and outlives the bag that the frame was made from. */
  toBag(): Bag<T> {
    return this.#context.createBag(this.#toSource([...this.#columns])) as unknown as Bag<T>;
  }

  /** The rows in Arrow's IPC format. A `datetime` column becomes a UTC timestamp. */
  toArrow(...args: Parameters<Bag["toArrow"]>): ReturnType<Bag["toArrow"]> {
    return this.toBag().toArrow(...args);
  }

  /** The summary of each numeric column, as in pandas. That of a `datetime` is in milliseconds. */
  describe(): Computation<Record<string, Summary>> {
    const numeric = [...this.#columns]
      .filter(([, { dtype }]) => hasTypedArray(dtype))
      .map(([name, { dtype, values }]) => [
        name,
        { dtype: dtype === "datetime" ? "float64" : dtype, values },
      ]) as NamedColumns;
    const names = numeric.map(([name]) => name);
    return describe(this.#toSource(numeric), names) as Computation<Record<string, Summary>>;
  }

  /** A plain-text table of the first and last rows. */
  toString(): string {
    return formatTable([...this.#columns], this.length);
  }

  #toSource(columns: NamedColumns): Source {
    const { length } = this;
    // A function may mutate its record, and nested values belong to the frame.
    const hasObjects = columns.some(([, { dtype }]) => dtype === "object");
    return createHostSource(this.#context, async function* () {
      for (let start = 0; start < length; start += BATCH_RECORDS) {
        const rows = createRows(columns, start, Math.min(start + BATCH_RECORDS, length));
        yield hasObjects ? structuredClone(rows) : rows;
      }
    });
  }

  /** Makes Node's `console.log` print the table. */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}

function createRows(columns: NamedColumns, start: number, end: number): unknown[] {
  return Array.from({ length: end - start }, (_, offset) => {
    const row = {};
    for (const [name, column] of columns) setField(row, name, getValue(column, start + offset));
    return row;
  });
}
