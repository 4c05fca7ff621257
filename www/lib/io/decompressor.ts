import type { AssetLoader } from "./types.ts";
import { instantiateModule } from "./wasm.ts";

/** In the order of their numbers in modules/decompress. */
const CODECS = ["stored", "deflate", "deflate64", "gzip", "zstd", "lz4"] as const;
const STATUSES = [
  "running",
  "finished",
  "truncated",
  "corrupt",
  "window-too-large",
  "needs-dictionary",
] as const;

export type Codec = (typeof CODECS)[number];

interface DecompressExports {
  memory: WebAssembly.Memory;
  create(): number;
  reset(stream: number, codec: number): void;
  input(stream: number): number;
  input_capacity(): number;
  lookahead(stream: number): number;
  step(stream: number, length: number): number;
  consumed(stream: number): number;
  output(stream: number): number;
  produced(stream: number): number;
  crc32(stream: number): number;
}

/** An instance of modules/decompress, which decodes one stream at a time. */
export class Decompressor {
  readonly #wasm: DecompressExports;
  readonly #stream: number;

  constructor(wasm: DecompressExports) {
    this.#wasm = wasm;
    this.#stream = wasm.create();
  }

  /** The minimum input length of a step. A shorter input signals the end of the data. */
  get lookahead(): number {
    return this.#wasm.lookahead(this.#stream);
  }

  /** The CRC-32 of the output so far, for zip's codecs. The others verify their own checksums. */
  get crc32(): number {
    return this.#wasm.crc32(this.#stream) >>> 0;
  }

  reset(codec: Codec): void {
    this.#wasm.reset(this.#stream, CODECS.indexOf(codec));
  }

  /** Decodes a prefix of `bytes`. The output is valid until the next step. */
  step(bytes: Uint8Array) {
    const [wasm, stream] = [this.#wasm, this.#stream];
    const input = bytes.subarray(0, wasm.input_capacity());
    new Uint8Array(wasm.memory.buffer).set(input, wasm.input(stream));
    const status = STATUSES[wasm.step(stream, input.length)];
    const output = new Uint8Array(wasm.memory.buffer, wasm.output(stream), wasm.produced(stream));
    return { status, consumed: wasm.consumed(stream), output };
  }

  computeCrc32(bytes: Uint8Array): number {
    this.reset("stored");
    for (let read = 0; read < bytes.length; ) read += this.step(bytes.subarray(read)).consumed;
    return this.crc32;
  }

  /** Decodes the concatenated streams in `compressed`, which hold at most `length` bytes. */
  decodeAll(codec: Codec, compressed: Uint8Array, length: number): Uint8Array {
    const decoded = new Uint8Array(length);
    let [read, written] = [0, 0];
    for (let isFinished = true; !isFinished || read < compressed.length; ) {
      if (isFinished) this.reset(codec);
      const { status, consumed, output } = this.step(compressed.subarray(read));
      isFinished = status === "finished";
      if ((!isFinished && status !== "running") || written + output.length > length)
        throw new Error(`its ${codec} data is not valid`);
      decoded.set(output, written);
      read += consumed;
      written += output.length;
    }
    return decoded.subarray(0, written);
  }
}

/** Idle decompressors. Each nesting level needs its own, so that none overwrites another's output. */
export class DecompressorPool {
  readonly #assets: AssetLoader;
  readonly #idle: Decompressor[] = [];

  constructor(assets: AssetLoader) {
    this.#assets = assets;
  }

  async acquire(): Promise<Decompressor> {
    return (
      this.#idle.pop() ??
      new Decompressor(await instantiateModule<DecompressExports>("decompress.wasm", this.#assets))
    );
  }

  release(decompressor: Decompressor): void {
    this.#idle.push(decompressor);
  }
}
