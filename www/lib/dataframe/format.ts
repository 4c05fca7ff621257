// Prints a DataFrame as a plain-text table.
import { encodeJson } from "../json.ts";
import { getValue, hasTypedArray, type TypedColumn } from "./column.ts";

const MAX_ROWS = 10;
const MAX_COLUMNS = 10;
const MAX_CELL_LENGTH = 32;
const ELLIPSIS = "…";

/** The names, the types and the rows. The middle rows and columns of a large frame are elided. */
export function formatTable(columns: [string, TypedColumn][], rowCount: number): string {
  const rows = selectEnds(rowCount, MAX_ROWS);
  const toCells = (name: string, dtype: string, format: (row: number) => string) => [
    name,
    dtype,
    ...rows.map((row) => (row === null ? ELLIPSIS : format(row))),
  ];
  const paddedColumns = selectEnds(columns.length, MAX_COLUMNS).map((index) => {
    if (index === null)
      return pad(
        toCells(ELLIPSIS, "", () => ELLIPSIS),
        false,
      );
    const [name, column] = columns[index] as [string, TypedColumn];
    const cells = toCells(formatValue(name), column.dtype, (row) =>
      formatValue(getValue(column, row)),
    );
    return pad(cells, hasTypedArray(column.dtype) && column.dtype !== "datetime");
  });
  const lines = pad(toCells("", "", String), true).map((label, line) =>
    [label, ...paddedColumns.map((cells) => cells[line])].join("  ").trimEnd(),
  );
  const footer = `[${formatCount(rowCount, "row")} × ${formatCount(columns.length, "column")}]`;
  return [...(columns.length > 0 ? lines : []), footer].join("\n");
}

/** The indices below `count`; above `maxCount`, the first and last ones with null between them. */
function selectEnds(count: number, maxCount: number): (number | null)[] {
  const range = (start: number, length: number) =>
    Array.from({ length }, (_, index) => start + index);
  const half = maxCount / 2;
  return count <= maxCount
    ? range(0, count)
    : [...range(0, half), null, ...range(count - half, half)];
}

function formatValue(value: unknown): string {
  const text =
    value instanceof Date ? value.toJSON() : typeof value === "string" ? value : encodeJson(value);
  // A control character would break the layout, or be run by the terminal.
  const characters = [
    ...String(text)
      .slice(0, 4 * MAX_CELL_LENGTH)
      .replace(/\p{Cc}/gu, " "),
  ];
  const isTruncated = characters.length > MAX_CELL_LENGTH;
  return isTruncated
    ? characters.slice(0, MAX_CELL_LENGTH - 1).join("") + ELLIPSIS
    : characters.join("");
}

function pad(cells: string[], alignsRight: boolean): string[] {
  const width = Math.max(...cells.map((cell) => cell.length));
  return cells.map((cell) => (alignsRight ? cell.padStart(width) : cell.padEnd(width)));
}

function formatCount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
