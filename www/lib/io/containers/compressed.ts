import { countLeadingZeros, hasSignature, toDataView } from "../bytes.ts";
import { Cursor } from "../cursor.ts";
import { decompressStream } from "../decompress.ts";
import { createDecodedEntry, type Entry, type ReadContext } from "../entry.ts";
import { CorruptInputError } from "../errors.ts";
import type { Container } from "./container.ts";

/** gzip, with any number of members. */
export const gzip = createContainer("gzip", (head) => hasSignature(head, "\x1f\x8b\x08"));

/** Zstandard, with any number of frames. */
export const zstd = createContainer(
  "zstd",
  (head) => hasSignature(head, "\x28\xb5\x2f\xfd") || isSkippableFrame(head),
);

function createContainer(codec: "gzip" | "zstd", matches: Container["matches"]): Container {
  async function* decodeFrames({ name, bytes }: Entry, context: ReadContext) {
    for (let head = await bytes.peek(4); head[0]; head = await bytes.peek(4)) {
      if (isSkippableFrame(head)) {
        const length = toDataView(await bytes.read(8, "a frame")).getUint32(4, true);
        for await (const _ of bytes.take(length, "a frame"));
      } else {
        yield* decompressStream(name, bytes, codec, context);
      }
    }
    // Tools that write fixed-size blocks pad the file with zeros.
    for await (const padding of bytes.readToEnd()) {
      if (countLeadingZeros(padding) < padding.length)
        throw CorruptInputError.corrupt(`other bytes follow its ${codec} data`);
    }
  }

  return {
    matches,
    async *open(entry, context) {
      const bytes = new Cursor(decodeFrames(entry, context));
      yield createDecodedEntry(entry, bytes);
      await bytes.close();
    },
  };
}

/** Zstandard's metadata frames, which parallel compressors write first. */
function isSkippableFrame(head: Uint8Array): boolean {
  return (head[0] ?? 0) >> 4 === 5 && hasSignature(head, "\x2a\x4d\x18", 1);
}
