import { StarfoldError } from "../error.ts";
import type { NamedSeries } from "../generated/types.ts";
import { createSeriesReader, isMissing } from "../json.ts";
import { MAX_COLUMNS, tableLimitError, VALUE_COLUMN } from "./layout.ts";

const MAX_CELLS = 2 ** 28;

/** Accumulates values by column. A missing value is null. */
export class ColumnBuffer {
  length = 0;
  /** The columns that an expression defines as times. */
  readonly timeColumns = new Set<string>();
  readonly #selectedNames: readonly string[] | undefined;
  readonly #columns: Map<string, unknown[]>;
  /** Some unselected names, for the error message if a selected one is misspelled. */
  readonly #otherNames = new Set<string>();

  constructor(selectedNames: readonly string[] | undefined) {
    this.#selectedNames = selectedNames;
    this.#columns = new Map(selectedNames?.map((name) => [name, []]));
  }

  addRecords(records: unknown[]): void {
    for (const record of records) {
      if (Array.isArray(record)) {
        for (const [index, value] of record.entries())
          this.#set(this.#selectedNames?.[index] ?? `${index}`, value);
      } else if (typeof record === "object" && !(record instanceof Date)) {
        for (const [name, value] of Object.entries(record ?? {})) this.#set(name, value);
      } else {
        this.#set(this.#selectedNames?.[0] ?? VALUE_COLUMN, record);
      }
      this.length++;
    }
    this.#checkSize();
  }

  addColumns(columns: NamedSeries[], count: number): void {
    for (const { name, series, isTime } of columns) {
      if (isTime) this.timeColumns.add(name);
      const column = this.#getColumn(name);
      if (!column || !series) continue;
      const read = createSeriesReader(series);
      padWithNulls(column, this.length);
      for (let row = 0; row < count; row++) column.push(read(row));
    }
    this.length += count;
    this.#checkSize();
  }

  /** Each column at its full length. */
  getColumns(): Map<string, unknown[]> {
    for (const [name, values] of this.#columns) {
      if (values.length === 0 && this.length > 0) {
        const otherNames =
          this.#otherNames.size > 0
            ? ` Their other fields are: ${[...this.#otherNames].join(", ")}.`
            : "";
        throw new StarfoldError("unknown-field", `No record has the field "${name}".${otherNames}`);
      }
      padWithNulls(values, this.length);
    }
    return this.#columns;
  }

  #set(name: string, value: unknown): void {
    const column = this.#getColumn(name);
    if (column) padWithNulls(column, this.length).push(isMissing(value) ? null : value);
  }

  /** The values of a field, unless it is not selected. */
  #getColumn(name: string): unknown[] | undefined {
    if (!this.#selectedNames && !this.#columns.has(name)) {
      if (this.#columns.size === MAX_COLUMNS) throw tableLimitError();
      this.#columns.set(name, []);
    }
    const column = this.#columns.get(name);
    if (!column && this.#otherNames.size < 20) this.#otherNames.add(name);
    return column;
  }

  #checkSize(): void {
    if (this.length * this.#columns.size > MAX_CELLS) throw tableLimitError(`${MAX_CELLS} cells`);
  }
}

function padWithNulls(column: unknown[], length: number): unknown[] {
  while (column.length < length) column.push(null);
  return column;
}
