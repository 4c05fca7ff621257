import { limitExceededError } from "./errors.ts";

/** The size of the chunks passed to the engine: copying one takes about a millisecond. */
export const CHUNK_BYTES = 1 << 20;

// docs/containers.md states these limits.

/** Decompressed bytes per byte read. Reviews have a ratio of 3 to 10, padding 1,000 and more. */
const MAX_COMPRESSION_RATIO = 500;
/** The ratio is not checked below this many decompressed bytes. */
const MIN_CHECKED_BYTES = 256 << 20;
/** Per input, including the members of nested archives. */
const MAX_MEMBERS = 1_000_000;
/** Archives and compression layers inside one another. */
export const MAX_NESTING_DEPTH = 8;
/** The size of a file that must be read into memory as a whole. */
export const MAX_BUFFERED_BYTES = 1 << 30;

/** Enforces the limits on one input, including everything nested in it. */
export class DecompressionLimiter {
  readonly #file: string;
  #compressedBytes = 0;
  #decompressedBytes = 0;
  #memberCount = 0;

  constructor(file: string) {
    this.#file = file;
  }

  addCompressed(byteCount: number): void {
    this.#compressedBytes += byteCount;
  }

  addDecompressed(byteCount: number): void {
    this.#decompressedBytes += byteCount;
    this.checkCapacity(0);
  }

  /** Throws if decompressing `byteCount` more bytes would exceed the ratio. */
  checkCapacity(byteCount: number): void {
    const limit = Math.max(MIN_CHECKED_BYTES, this.#compressedBytes * MAX_COMPRESSION_RATIO);
    if (this.#decompressedBytes + byteCount <= limit) return;
    const predicate = `decompresses to more than ${MAX_COMPRESSION_RATIO} times its size`;
    throw limitExceededError(this.#file, predicate);
  }

  addMember(): void {
    if (++this.#memberCount <= MAX_MEMBERS) return;
    const predicate = `has more than ${MAX_MEMBERS.toLocaleString("en")} members`;
    throw limitExceededError(this.#file, predicate);
  }
}
