import type { Decompressor } from "../decompressor.ts";
import type { DecompressionLimiter } from "../limits.ts";
import type { Seekable } from "../types.ts";

/** The exports of an on-demand script that reads a table format. */
export interface ColumnarReader {
  /** Yields the rows of `file` as JSON Lines. A chunk is valid until the next is requested. */
  readJsonLines(file: Seekable, context: ColumnarContext): AsyncIterable<Uint8Array>;
}

export interface ColumnarContext {
  decompressor: Decompressor;
  limiter: DecompressionLimiter;
  /** Lists a column that is not read. `description` completes "it is ...". */
  skipColumn(column: string, description: string): void;
}

/** Whether pandas stores an unnamed index in `column`, which is then not part of the records. */
export function isPandasIndex(column: string): boolean {
  return /^__index_level_\d+__$/.test(column);
}
