import { StarfoldError } from "../../error.ts";
import type { Entry } from "../entry.ts";
import { skippedFileProblem } from "../errors.ts";
import type { ProblemEvent } from "../types.ts";
import type { Container } from "./container.ts";

const EXTRACT = "which must be extracted first";
const EXPORT = "which must be exported as CSV or Parquet first";

const SIGNATURES: [signature: RegExp, description: string][] = [
  [/^7z\xbc\xaf/, `a 7z archive, ${EXTRACT}`],
  [/^Rar!.{2,3}\0/s, `a RAR archive, ${EXTRACT}`],
  [/^\xfd7zXZ/, `compressed with xz, ${EXTRACT}`],
  [/^BZh\d1AY&SY/, `compressed with bzip2, ${EXTRACT}`],
  [/^SQLite format 3\0/, `an SQLite database, ${EXPORT}`],
  [/^.{8}DUCK.\0/s, `a DuckDB database, ${EXPORT}`],
  [/^\0.\0\0Standard (Jet|ACE) DB/s, `an Access database, ${EXPORT}`],
  [/^Obj[^ -~].{2}avro\./s, `an Avro file, ${EXPORT}`],
];

function describeFormat(head: Uint8Array): string | undefined {
  const prefix = String.fromCharCode(...head.subarray(0, 20));
  return SIGNATURES.find(([signature]) => signature.test(prefix))?.[1];
}

/** Formats that are recognised only so that the message can name them. */
export const unsupported: Container = {
  matches: (head) => describeFormat(head) !== undefined,
  async *open(entry) {
    yield skipUnsupported(entry, describeFormat(await entry.bytes.peek()) as string);
  },
};

/** Returns the problem that lists `entry` as skipped, or throws if it is the only file. */
export function skipUnsupported({ name, hasSiblings }: Entry, description: string): ProblemEvent {
  if (hasSiblings) return skippedFileProblem(name, description);
  throw new StarfoldError("unsupported-format", `${name} is ${description}.`);
}
