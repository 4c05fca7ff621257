/** Bytes that only the caller's thread can read. */
export interface ByteStream {
  readonly name: string;
  /** Set at the latest when the first chunk arrives, if it is known at all. */
  readonly size?: number | undefined;
  /** Whether `open` takes an `offset` other than 0. */
  readonly isSeekable?: boolean;
  /** Yields the bytes from `offset` on. `signal` aborts when no more of them are needed. */
  open(signal: AbortSignal, offset: number): AsyncIterable<Uint8Array>;
  /** Called when the engine has discarded all bytes that it has read. */
  reset?(): void;
}
