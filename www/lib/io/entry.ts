import type { Cursor } from "./cursor.ts";
import type { DecompressorPool } from "./decompressor.ts";
import { limitExceededError } from "./errors.ts";
import { type DecompressionLimiter, MAX_BUFFERED_BYTES } from "./limits.ts";
import type { AssetLoader, Seekable } from "./types.ts";

/** A file before it reaches the engine: an input, or a member of a container. */
export interface Entry {
  name: string;
  /** The part of `name` below the enclosing archive or input directory. */
  relativePath: string;
  bytes: Cursor;
  /** Whether the dataset has, or may have, other files. */
  hasSiblings: boolean;
  seekable?: Seekable | undefined;
  /** Set when `bytes` are text in `format`, converted from a file of the type `container`. */
  conversion?: { format: "csv" | "jsonl"; container: string };
  /** Called if the engine receives `bytes` unchanged, so that its offsets are those of the file. */
  onPassThrough?(): void;
}

/** The resources for opening the containers of one input. */
export interface ReadContext {
  assets: AssetLoader;
  limiter: DecompressionLimiter;
  decompressors: DecompressorPool;
}

/** The entry for the member at `path` in an archive. */
export function createMemberEntry(archive: Entry, path: string, bytes: Cursor): Entry {
  return { name: `${archive.name}/${path}`, relativePath: path, bytes, hasSiblings: true };
}

/** The entry for `bytes`, which were decompressed or converted from the whole of `entry`. */
export function createDecodedEntry(entry: Entry, bytes: Cursor): Entry {
  const { name, relativePath, hasSiblings } = entry;
  return { name, relativePath, hasSiblings, bytes };
}

/** Reads all of `entry` into memory, for formats that need random access. */
export async function readWholeEntry({ name, bytes, seekable }: Entry): Promise<ArrayBuffer> {
  function checkSize(size: number): void {
    if (size <= MAX_BUFFERED_BYTES) return;
    throw limitExceededError(name, "must be read into memory and is larger than 1 GiB");
  }
  if (seekable) {
    checkSize(seekable.size);
    return seekable.slice(0, seekable.size);
  }
  const parts: Blob[] = [];
  let size = 0;
  for await (const chunk of bytes.readToEnd()) {
    size += chunk.length;
    checkSize(size);
    parts.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
  }
  return new Blob(parts).arrayBuffer();
}
