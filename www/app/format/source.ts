import type { ReadOptions } from "starfold";
import type { Source } from "../state/dataset.ts";
import { capitalize, formatCount } from "./values.ts";

/** The label of each text format. */
export const FORMAT_NAMES: Record<NonNullable<ReadOptions["format"]>, string> = {
  csv: "CSV or TSV",
  jsonl: "JSON Lines",
  json: "JSON",
  python: "Python literals",
  "key-value": "Key-value text",
  lines: "A review a line",
  text: "Raw text",
};

/** The label of one file's format. */
export function getFormatName({ container, options }: Source["files"][number]): string | undefined {
  if (container) {
    if (container.startsWith("xls")) return `Excel (${container})`;
    return container === "ods" ? "OpenDocument (ods)" : capitalize(container);
  }
  if (options.format === "csv") return options.delimiter === "\t" ? "TSV" : "CSV";
  return options.format && FORMAT_NAMES[options.format];
}

/** The record count, formats and encodings, on one line. */
export function describeSource({ files, records }: Source): string {
  const encodings = files.map(
    ({ container, options }) => !container && options.encoding?.toUpperCase(),
  );
  return [...new Set([formatCount(records, "record"), ...files.map(getFormatName), ...encodings])]
    .filter(Boolean)
    .join(" · ");
}
