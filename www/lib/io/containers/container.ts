import type { Cursor } from "../cursor.ts";
import type { Entry, ReadContext } from "../entry.ts";
import type { ProblemEvent } from "../types.ts";

/** A file type that contains other files, or that is converted to them. */
export interface Container {
  /** Whether the file `bytes`, which starts with `head`, has this type. It consumes no bytes. */
  matches(head: Uint8Array, bytes: Cursor): boolean | Promise<boolean>;
  /** Yields the files inside, and those it skips. Each is readable until the next is requested. */
  open(entry: Entry, context: ReadContext): AsyncIterable<Entry | ProblemEvent>;
}
