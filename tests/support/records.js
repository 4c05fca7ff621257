import { open } from "../../dist/lib/index.js";

/** Records as the bytes of a JSON Lines file. */
export const toJsonLines = (records) =>
  new TextEncoder().encode(records.map((record) => `${JSON.stringify(record)}\n`).join(""));

/** The records as a bag in the engine, in many small partitions. It closes with the test `t`. */
export function openRecords(t, records, options) {
  const bytes = toJsonLines(records);
  const blocksize = Math.max(500, Math.ceil(bytes.length / 50));
  return openText(t, bytes, { format: "jsonl", blocksize, ...options });
}

/** The records in a file's text. The bag closes with the test `t`. */
export async function openText(t, text, options) {
  const bag = await open(new Blob([text]), { threads: 2, ...options });
  t.after(() => bag.close());
  return bag;
}
