import { getErrorMessage, StarfoldError } from "../../error.ts";
import { hasSignature, toDataView } from "../bytes.ts";
import type { ColumnarReader } from "../columnar/reader.ts";
import { Cursor } from "../cursor.ts";
import { createDecodedEntry, type Entry, readWholeEntry } from "../entry.ts";
import { CorruptInputError, skippedFileProblem } from "../errors.ts";
import type { ProblemEvent, Seekable } from "../types.ts";
import type { Container } from "./container.ts";

/** The fifth byte starts a Thrift structure, and rules out a CSV whose first column is PAR1. */
export const parquet = createContainer("parquet", "parquet.js", (head) =>
  hasSignature(head, "PAR1\x15"),
);

/** Arrow's IPC file format, also called Feather 2, and its IPC stream format. */
export const arrow = createContainer(
  "arrow",
  "arrow-reader.js",
  (head) => hasSignature(head, "ARROW1\0\0") || isArrowMessage(head),
);

/** A continuation marker, and then the length of the metadata, which is padded to 8 bytes. */
function isArrowMessage(head: Uint8Array): boolean {
  if (head.length < 8 || !hasSignature(head, "\xff\xff\xff\xff")) return false;
  const length = toDataView(head).getInt32(4, true);
  return length > 0 && length % 8 === 0;
}

/** A table format that the on-demand `script` converts to JSON Lines. */
function createContainer(
  container: string,
  script: string,
  matches: Container["matches"],
): Container {
  return {
    matches,
    async *open(entry, { assets, decompressors, limiter }) {
      const { readJsonLines } = (await assets.loadScript(script)) as ColumnarReader;
      const problems: ProblemEvent[] = [];
      const skipColumn = (column: string, description: string) =>
        void problems.push(skippedFileProblem(`${entry.name}/${column}`, description));

      async function* readChunks(): AsyncGenerator<Uint8Array> {
        const file = entry.seekable ?? (await bufferEntry(entry));
        const decompressor = await decompressors.acquire();
        try {
          for await (const chunk of readJsonLines(file, { decompressor, limiter, skipColumn })) {
            limiter.addDecompressed(chunk.length);
            yield chunk;
          }
        } catch (error) {
          if (error instanceof StarfoldError) throw error;
          throw CorruptInputError.corrupt(getErrorMessage(error));
        } finally {
          decompressors.release(decompressor);
        }
      }
      const bytes = new Cursor(readChunks());
      yield { ...createDecodedEntry(entry, bytes), conversion: { format: "jsonl", container } };
      await bytes.close();
      yield* problems;
    },
  };
}

async function bufferEntry(entry: Entry): Promise<Seekable> {
  const file = await readWholeEntry(entry);
  return { size: file.byteLength, slice: async (start, end) => file.slice(start, end) };
}
