// Terminal output. All text from an input file must pass through `escapeControls`.

/** Control characters, bidirectional overrides and line separators. */
const CONTROL_CHARACTERS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Replaces each character that a terminal would interpret with a `\uXXXX` escape. */
export function escapeControls(text: string): string {
  return text.replace(
    CONTROL_CHARACTERS,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Indented JSON that also escapes the control characters which `JSON.stringify` keeps. */
export function formatJson(value: unknown): string {
  return JSON.stringify(value, undefined, 2).split("\n").map(escapeControls).join("\n");
}

/** A table cell. Strings are left-aligned and numbers are right-aligned. */
export type Cell = string | number | { formattedNumber: string } | null | undefined;

const NUMBER_FORMAT = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

/** Formats `value` with thousands separators and at most two decimals. */
export function formatNumber(value: number): string {
  return NUMBER_FORMAT.format(value);
}

/** Formats a `share` in [0, 1] as a right-aligned percentage. */
export function toPercentCell(share: number): Cell {
  return { formattedNumber: `${(share * 100).toFixed(1)}%` };
}

/** Renders indented, aligned columns. A column with any number is right-aligned, header included. */
export function renderTable(rows: Cell[][]): string {
  const texts = rows.map((row) => row.map((cell) => escapeControls(formatCell(cell))));
  const widths: number[] = [];
  const isNumeric: boolean[] = [];
  for (const [index, row] of texts.entries()) {
    for (const [column, text] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, text.length);
      isNumeric[column] ||= typeof (rows[index]?.[column] ?? "") !== "string";
    }
  }
  const pad = (text: string, column: number) =>
    isNumeric[column] ? text.padStart(widths[column] ?? 0) : text.padEnd(widths[column] ?? 0);
  return texts.map((row) => `  ${row.map(pad).join("  ")}`.trimEnd()).join("\n");
}

/** Renders a titled table, or nothing if `rows` is empty. */
export function renderSection(title: string, header: string[], rows: Cell[][]): string[] {
  if (rows.length === 0) return [];
  return [`${title}\n${renderTable(header.length > 0 ? [header, ...rows] : rows)}`];
}

function formatCell(cell: Cell): string {
  if (typeof cell === "number") return formatNumber(cell);
  return typeof cell === "string" ? cell : (cell?.formattedNumber ?? "-");
}
