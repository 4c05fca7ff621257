import { CorruptInputError } from "./errors.ts";

/**
 * A buffered reader over a stream of chunks. The bytes it returns are valid until it next reads
 * from the stream. An error of the stream is thrown only after all bytes before it were consumed.
 */
export class Cursor {
  readonly #chunks: AsyncIterator<Uint8Array>;
  #buffered: Uint8Array = new Uint8Array();
  #prefetched: Promise<Uint8Array> | undefined;
  #isEnded = false;
  #error: unknown;

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** Starts reading the first chunk. Call it before any other method. */
  prefetch(): void {
    this.#prefetched = this.#readChunk();
  }

  /** Returns the buffered bytes: at least `count`, unless the stream ends first. */
  async peek(count = 1): Promise<Uint8Array> {
    if (this.#buffered.length === 0) this.#buffered = await (this.#prefetched ?? this.#readChunk());
    this.#prefetched = undefined;
    if (this.#buffered.length < count && !this.#isEnded) await this.#fillBuffer(count);
    if (this.#buffered.length === 0 && this.#error) throw this.#error;
    return this.#buffered;
  }

  /** Consumes `count` of the bytes that `peek` returned. */
  advance(count: number): void {
    this.#buffered = this.#buffered.subarray(count);
  }

  /** Consumes exactly `count` bytes. `section` names them in the error for a truncated stream. */
  async read(count: number, section: string): Promise<Uint8Array> {
    const bytes = await this.peek(count);
    if (bytes.length < count) throw this.getEndError(section);
    this.advance(count);
    return bytes.subarray(0, count);
  }

  /** As `read`, in chunks. */
  async *take(count: number, section: string): AsyncGenerator<Uint8Array> {
    for (let remaining = count; remaining > 0; ) {
      const bytes = (await this.peek()).subarray(0, remaining);
      if (bytes.length === 0) throw this.getEndError(section);
      this.advance(bytes.length);
      remaining -= bytes.length;
      yield bytes;
    }
  }

  /** Consumes the remaining bytes, in chunks. */
  async *readToEnd(): AsyncGenerator<Uint8Array> {
    for (let bytes = await this.peek(); bytes.length > 0; bytes = await this.peek()) {
      this.advance(bytes.length);
      yield bytes;
    }
  }

  /** Discards the remaining bytes. */
  async drain(): Promise<void> {
    for await (const _ of this.readToEnd());
  }

  /** The error for a stream that ended inside `section`. */
  getEndError(section: string): unknown {
    return this.#error ?? CorruptInputError.truncated(section);
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }

  /** Returns the next non-empty chunk, or an empty one at the end. */
  async #readChunk(): Promise<Uint8Array> {
    while (!this.#isEnded) {
      try {
        const { done, value } = await this.#chunks.next();
        if (done) this.#isEnded = true;
        else if (value.length > 0) return value;
      } catch (error) {
        this.#isEnded = true;
        this.#error = error;
      }
    }
    return new Uint8Array();
  }

  /** Concatenates chunks up to `count` bytes. Each is copied before a read can overwrite it. */
  async #fillBuffer(count: number): Promise<void> {
    let buffer = new Uint8Array();
    let length = 0;
    for (let chunk = this.#buffered; chunk.length > 0; chunk = await this.#readChunk()) {
      if (length + chunk.length > buffer.length) {
        const larger = new Uint8Array(length * 2 + chunk.length);
        larger.set(buffer.subarray(0, length));
        buffer = larger;
      }
      buffer.set(chunk, length);
      length += chunk.length;
      if (length >= count) break;
    }
    this.#buffered = buffer.subarray(0, length);
  }
}
