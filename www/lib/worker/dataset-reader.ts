import type { Engine } from "../generated/engine.js";
import type { ReadOptions } from "../generated/types.ts";
import { skipBytes } from "../io/bytes.ts";
import {
  type InputDescriptor,
  type InputEvent,
  type InputPosition,
  InputReader,
  type StreamDescriptor,
} from "../io/index.ts";
import { createAssetLoader } from "./assets.ts";
import type { Channel } from "./channel.ts";
import type { HostMethods, SerializedInput } from "./protocol.ts";

interface DatasetSpec {
  id: number;
  inputs: SerializedInput[];
  options: ReadOptions;
}

/** Pushes one dataset's input to the engine, an event at a time. Its position outlives a job. */
export class DatasetReader {
  /** Settles when the last job that was queued on this dataset has ended. */
  idle: Promise<void> = Promise.resolve();
  readonly input: InputReader;
  readonly #engine: Engine;
  readonly #host: Channel<HostMethods>;
  readonly #dataset: DatasetSpec;
  #events: AsyncGenerator<InputEvent | Uint8Array> | undefined;
  #isClosed = false;

  constructor(engine: Engine, host: Channel<HostMethods>, dataset: DatasetSpec) {
    const { id, inputs, options } = dataset;
    this.#engine = engine;
    this.#host = host;
    this.#dataset = dataset;
    const descriptors = inputs.map((input, index) => this.#deserialize(input, index));
    this.input = new InputReader(descriptors, createAssetLoader(host), !options.format);
    engine.open(id, options);
  }

  /** Pushes the next event or chunk, after seeking to `restartAt` if that is set. */
  async pushNext(restartAt: InputPosition | undefined): Promise<void> {
    const { id, options } = this.#dataset;
    if (restartAt) this.#endPass();
    this.#events ??= this.input.read(restartAt ?? { member: 0, offset: 0 });
    try {
      const { value = { kind: "end" } } = await this.#events.next();
      if (this.#isClosed) return;
      const remainingBytes = (this.input.totalBytes ?? 0) - this.input.bytesRead;
      if (value instanceof Uint8Array) this.#engine.pushBytes(id, value, remainingBytes);
      else this.#engine.pushEvent(id, value);
    } catch (error) {
      if (this.#isClosed) return;
      // A partly read file must never be taken for the whole, so the next job starts over.
      this.#endPass();
      this.input.reset();
      this.#host.notify("resetStreams", id);
      this.#engine.close(id);
      this.#engine.open(id, options);
      throw error;
    }
  }

  close(): void {
    this.#isClosed = true;
    this.#endPass();
    this.#engine.close(this.#dataset.id);
  }

  #endPass(): void {
    this.#events?.return(undefined).catch(() => {});
    this.#events = undefined;
  }

  #deserialize(input: SerializedInput, index: number): InputDescriptor {
    if (input.kind !== "stream") return input;
    const [host, datasetId] = [this.#host, this.#dataset.id];
    async function* pullChunks(start: number): AsyncGenerator<Uint8Array> {
      for (let offset: number | undefined = start; ; offset = undefined) {
        const { chunk, size } = await host.call("pull", datasetId, index, offset);
        if (!chunk) return;
        stream.size = size;
        yield chunk;
      }
    }
    const stream: StreamDescriptor = {
      ...input,
      open: (offset) => (input.isSeekable ? pullChunks(offset) : skipBytes(pullChunks(0), offset)),
    };
    return stream;
  }
}
