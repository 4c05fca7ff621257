import { StarfoldError } from "../../error.ts";
import { CHUNK_BYTES } from "../limits.ts";
import type { FileSource } from "../types.ts";
import { type ChunkReader, readAhead } from "./read-ahead.ts";

/** TypeScript's own type lacks `min`. */
interface ByobReader extends ReadableStreamGenericReader {
  read(
    into: Uint8Array<ArrayBuffer>,
    options: { min: number },
  ): Promise<{ value?: Uint8Array<ArrayBuffer> }>;
}

/** A `File` or `Blob`, read with the fastest API that the browser has. */
export function createBlobSource(name: string, relativePath: string, blob: Blob): FileSource {
  // Browsers disagree on how a changed file fails, and some only return too few bytes.
  function throwFileChanged(): never {
    throw new StarfoldError(
      "file-changed",
      `${name} was changed, moved or deleted after it was picked. Pick it again.`,
    );
  }

  async function slice(start: number, end: number): Promise<ArrayBuffer> {
    // Slicing a file costs as much as reading a small one.
    const part = start === 0 && end >= blob.size ? blob : blob.slice(start, end);
    const bytes = await part.arrayBuffer().catch(throwFileChanged);
    return bytes.byteLength === part.size ? bytes : throwFileChanged();
  }

  function readSlices(start: number): ChunkReader {
    let offset = start;
    return async () => {
      if (offset >= blob.size) return new Uint8Array();
      offset += CHUNK_BYTES;
      return new Uint8Array(await slice(offset - CHUNK_BYTES, offset));
    };
  }

  function readStream(reader: ByobReader, length: number): ChunkReader {
    let remaining = length;
    return async (freeBuffer = new ArrayBuffer(CHUNK_BYTES)) => {
      if (remaining === 0) return new Uint8Array();
      // Without a minimum, most reads return a tenth of the buffer.
      const options = { min: Math.min(remaining, CHUNK_BYTES) };
      const { value } = await reader
        .read(new Uint8Array(freeBuffer), options)
        .catch(throwFileChanged);
      if (!value?.length) throwFileChanged();
      remaining -= value.length;
      return value;
    };
  }

  async function* read(offset: number): AsyncGenerator<Uint8Array> {
    // A deleted file can report a size of 0, and only a read detects the deletion.
    if (blob.size === 0) await blob.arrayBuffer().catch(throwFileChanged);
    const length = blob.size - offset;
    const reader =
      length > CHUNK_BYTES ? getByobReader(offset ? blob.slice(offset) : blob) : undefined;
    try {
      yield* readAhead(reader ? readStream(reader, length) : readSlices(offset));
    } finally {
      reader?.cancel().catch(() => {});
    }
  }

  return { name, relativePath, size: blob.size, read, slice };
}

function getByobReader(blob: Blob): ByobReader | undefined {
  try {
    return blob.stream().getReader({ mode: "byob" });
  } catch {
    // Safari before 26.4.
    return undefined;
  }
}
