import { getErrorMessage, StarfoldError } from "../../error.ts";
import { invalidArgumentError } from "../../validation/arguments.ts";
import type { StreamChunk } from "../../worker/protocol.ts";
import { CancellationScope } from "../cancellation.ts";
import type { ByteStream } from "./types.ts";

/** Serves a stream to the coordinator, one chunk per request. */
export class StreamProxy {
  /** What the stream threw, if `preservesErrors` is set. Errors cannot cross threads unchanged. */
  failure: { thrown: unknown } | undefined;
  readonly #stream: ByteStream;
  readonly #preservesErrors: boolean;
  readonly #scope = new CancellationScope();
  #pass: { chunks: AsyncIterator<Uint8Array>; controller: AbortController } | undefined;

  constructor(stream: ByteStream, { preservesErrors }: { preservesErrors: boolean }) {
    this.#stream = stream;
    this.#preservesErrors = preservesErrors;
  }

  /** Returns the next chunk, after reopening the stream at `offset` if that is set. */
  pull(offset: number | undefined): Promise<StreamChunk> {
    return this.#scope.run(async () => {
      try {
        if (offset !== undefined) this.#startPass(offset);
        return { chunk: await this.#readChunk(), size: this.#stream.size };
      } catch (thrown) {
        if (!this.#preservesErrors) throw thrown;
        this.failure = { thrown };
        throw new StarfoldError("unreadable-file", getErrorMessage(thrown));
      }
    });
  }

  /** Called when the engine has discarded all bytes that it has read. */
  reset(): void {
    this.#endPass();
    this.#stream.reset?.();
  }

  /** Releases the stream, even if it has stalled. */
  close(reason: StarfoldError): void {
    this.#scope.cancel(reason);
    this.#endPass();
  }

  #startPass(offset: number): void {
    this.#endPass();
    this.failure = undefined;
    const controller = new AbortController();
    const chunks = this.#stream.open(controller.signal, offset)[Symbol.asyncIterator]();
    this.#pass = { chunks, controller };
  }

  async #readChunk(): Promise<Uint8Array | undefined> {
    const next = await this.#pass?.chunks.next();
    if (!next || next.done) return undefined;
    if (!ArrayBuffer.isView(next.value)) {
      const message = `${this.#stream.name} must yield bytes, but yielded a ${typeof next.value}.`;
      throw invalidArgumentError(message);
    }
    // The chunk is transferred to the worker, and the stream may still use its buffer.
    const { buffer, byteOffset, byteLength } = next.value;
    return new Uint8Array(buffer, byteOffset, byteLength).slice();
  }

  #endPass(): void {
    this.#pass?.controller.abort();
    Promise.resolve(this.#pass?.chunks.return?.()).catch(() => {});
    this.#pass = undefined;
  }
}
