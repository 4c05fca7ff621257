import type { Cursor } from "./cursor.ts";
import type { Codec } from "./decompressor.ts";
import type { ReadContext } from "./entry.ts";
import { CorruptInputError, limitExceededError } from "./errors.ts";

/** How many bytes past the end of a stream the codec's decoder may consume. */
export function getMaxOverread(codec: Codec): number {
  return codec === "deflate64" ? 3 : 0;
}

/**
 * Decodes one stream of the file `name` in chunks, and returns its CRC-32. `input` is left at the
 * end of the stream, or up to {@link getMaxOverread} bytes before it.
 */
export async function* decompressStream(
  name: string,
  input: Cursor,
  codec: Codec,
  { decompressors, limiter }: ReadContext,
): AsyncGenerator<Uint8Array, number> {
  const decompressor = await decompressors.acquire();
  decompressor.reset(codec);
  try {
    // `input` stays `lag` bytes behind the decoder, as these may belong to what follows the stream.
    for (let lag = 0; ; ) {
      const bytes = await input.peek(lag + decompressor.lookahead);
      const { status, consumed, output } = decompressor.step(bytes.subarray(lag));
      const position = lag + consumed;
      lag = Math.min(position, getMaxOverread(codec));
      input.advance(position - lag);
      limiter.addDecompressed(output.length);
      yield output;
      if (status === "finished") return decompressor.crc32;
      if (status === "truncated") throw input.getEndError(`its ${codec} data`);
      if (status === "corrupt") throw CorruptInputError.corrupt(`its ${codec} data is not valid`);
      if (status === "window-too-large")
        throw limitExceededError(name, "needs a zstd window over 128 MiB");
      if (status === "needs-dictionary") {
        const predicate = "was compressed with a dictionary: decompress it first";
        throw new CorruptInputError("corrupt-input", predicate);
      }
    }
  } finally {
    decompressors.release(decompressor);
  }
}
