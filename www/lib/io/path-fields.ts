// Fields whose values are stored in a file's path instead of in its records.
import type { Entry } from "./entry.ts";

const PARTITION_DIRECTORY = /^([\p{L}_][\p{L}\d_ %.-]*)=(.*)$/u;
const NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";
const LABEL_DIRECTORY =
  /^(pos(?:itive)?|neg(?:ative)?|neu(?:tral)?|good|bad|[1-5](?=[ _-]?stars?$)|unsup)([ _-]?(stars?|polarity|reviews?))?$/i;

/** The name of the field that holds the label of {@link getDirectoryLabel}. */
export const LABEL_FIELD = "label";

/** The columns of a Hive-partitioned dataset: `rating=5/part-0.parquet` has `rating` 5. */
export function getPartitionFields({ name }: Entry): [name: string, value: string][] {
  const fields = new Map<string, string>();
  for (const directory of getDirectories(name)) {
    const [, key, value = ""] = PARTITION_DIRECTORY.exec(directory) ?? [];
    if (key) fields.set(decodePercents(key), value === NULL_PARTITION ? "" : decodePercents(value));
  }
  return [...fields];
}

/**
 * The rating that a directory such as `pos` or `1_star` gives the text files in it, or "" for
 * `unsup`, which holds unlabelled reviews. Above the input, only the file's own directory counts.
 */
export function getDirectoryLabel({ name, relativePath, hasSiblings }: Entry): string | undefined {
  if (!hasSiblings || !/\.txt$/i.test(name)) return undefined;
  const directories = [...getDirectories(relativePath), ...getDirectories(name).slice(-1)];
  const label = directories.map((name) => LABEL_DIRECTORY.exec(name)?.[1]).findLast(Boolean);
  return label?.toLowerCase().replace("unsup", "");
}

/** Decodes the valid percent escapes in `text`, and leaves the rest of it unchanged. */
export function decodePercents(text: string): string {
  return new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? text;
}

function getDirectories(path: string): string[] {
  return path.split(/[/\\]/).slice(0, -1);
}
