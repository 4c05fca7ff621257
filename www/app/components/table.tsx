import type { ComponentChildren } from "preact";
import { formatValue } from "../format/values.ts";
import { useSession } from "../state/session.ts";
import { useDownload } from "./panel.tsx";
import { writeTableCsv } from "./table-csv.ts";

/** One column of a {@link Table}. */
export interface Column<Row> {
  name: string;
  /** The cell's value in the CSV file. A column without it is omitted there. */
  value?(row: Row): unknown;
  /** The cell's contents on the page; the formatted `value` by default. */
  render?(row: Row): ComponentChildren;
  /** CSS classes: `number` aligns right, and `optional` hides the column in a narrow panel. */
  variant?: string;
  /** The header is for screen readers only. */
  isHeaderHidden?: boolean;
  isCsvOnly?: boolean;
  /** Makes the header a sort button. */
  sort?: { order: "ascending" | "descending" | undefined; toggle(): void };
}

/** A column that appears only in the CSV file. */
export function csvColumn<Row>(name: string, value: (row: Row) => unknown): Column<Row> {
  return { name, value, isCsvOnly: true };
}

/** A right-aligned column of formatted numbers. */
export function numberColumn<Row>(
  name: string,
  value: (row: Row) => number | null | undefined,
  format: (value: number | null | undefined) => string,
  variant = "",
): Column<Row> {
  return { name, value, render: (row) => format(value(row)), variant: `number ${variant}` };
}

/** A column of numbers, each with a bar scaled to the largest value in `rows`. */
export function meterColumn<Row>(
  name: string,
  value: (row: Row) => number,
  format: (value: number) => string,
  rows: readonly Row[],
): Column<Row> {
  const maxValue = Math.max(...rows.map((row) => Math.abs(value(row))));
  const labelWidth = `${Math.max(...rows.map((row) => format(value(row)).length))}ch`;
  const render = (row: Row) => (
    <span
      class="meter"
      style={{ "--fill": Math.abs(value(row)) / maxValue || 0, "--digits": labelWidth }}
    >
      <span>{format(value(row))}</span>
      <span />
    </span>
  );
  return { name, value, render, variant: "number has-meter" };
}

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  /** The first is the row header. False items are skipped. */
  columns: (Column<Row> | false | undefined)[];
  variant?: string;
  /** Creates the CSV file if it holds more than `rows`. `writeRows` uses the table's columns. */
  createCsv?(writeRows: (rows: readonly Row[]) => Promise<Blob>): Promise<Blob>;
}

/** A table that its panel can save as CSV. */
export function Table<Row>({ label, rows, variant = "", createCsv, ...props }: Props<Row>) {
  const allColumns = props.columns.filter((column) => !!column);
  const columns = allColumns.filter((column) => !column.isCsvOnly);
  const { engine } = useSession();
  const writeRows = (csvRows: readonly Row[]) => writeTableCsv(csvRows, allColumns, engine);
  useDownload("csv", () => createCsv?.(writeRows) ?? writeRows(rows));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it must be scrollable by keyboard
    <div class="scroll-container" tabIndex={0}>
      <table class={`table ${variant}`} aria-label={label}>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <HeaderCell key={index} column={column} />
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, rowIndex) => (
            <tr key={rowIndex}>
              {columns.map((column, index) => {
                const Cell = index === 0 ? "th" : "td";
                return (
                  <Cell key={index} scope={index === 0 ? "row" : undefined} class={column.variant}>
                    {column.render ? column.render(row) : formatValue(column.value?.(row))}
                  </Cell>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const SORT_ARROWS = { ascending: "↑ ", descending: "↓ " };

function HeaderCell<Row>({ column }: { column: Column<Row> }) {
  const { name, variant, isHeaderHidden, sort } = column;
  return (
    <th scope="col" class={variant} aria-sort={sort?.order}>
      {sort ? (
        <button type="button" class="link" onClick={sort.toggle}>
          {sort.order && <span aria-hidden="true">{SORT_ARROWS[sort.order]}</span>}
          {name}
        </button>
      ) : (
        <span class={isHeaderHidden ? "visually-hidden" : undefined}>{name || "(no name)"}</span>
      )}
    </th>
  );
}
