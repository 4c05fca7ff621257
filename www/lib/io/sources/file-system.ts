import type { Stats } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { StarfoldError } from "../../error.ts";
import { isSystemName } from "../file-filter.ts";
import { CHUNK_BYTES } from "../limits.ts";
import type { FileSource } from "../types.ts";
import { readAhead } from "./read-ahead.ts";

const MAX_SYNC_READ_BYTES = 256 << 10;

// Not an import, since the same script runs in browsers.
const getFs = () => process.getBuiltinModule("node:fs");

/** The files of some inputs, at the time of the first pass. */
export interface Listing {
  sources: FileSource[];
  /** Hidden files and directories, broken or cyclic links, and special files. */
  skippedNames: string[];
}

/** Lists the file at `path`, or every file under that directory in order of their names. */
export function listPath(name: string, path: string): Listing {
  const fs = getFs();
  const listing: Listing = { sources: [], skippedNames: [] };
  const visitedDirectories = new Set<string>();

  function visitDirectory(name: string, path: string, relativePrefix: string): void {
    // A link may point to an ancestor.
    const realPath = tryFileCall(name, () => fs.realpathSync(path));
    if (visitedDirectories.has(realPath)) return void listing.skippedNames.push(name);
    visitedDirectories.add(realPath);
    for (const child of tryFileCall(name, () => fs.readdirSync(path)).sort()) {
      const [childName, childPath] = [`${name.replace(/[/\\]$/, "")}/${child}`, `${path}/${child}`];
      const relativePath = relativePrefix + child;
      const stats = isSystemName(child)
        ? undefined
        : tryFileCall(childName, () => fs.statSync(childPath, { throwIfNoEntry: false }));
      if (stats?.isDirectory()) visitDirectory(childName, childPath, `${relativePath}/`);
      else if (!stats?.isFile()) listing.skippedNames.push(childName);
      else listing.sources.push({ ...createFileSource(childName, childPath, stats), relativePath });
    }
  }

  const stats = tryFileCall(name, () => fs.statSync(path));
  if (stats.isDirectory()) {
    visitDirectory(name, path, "");
  } else {
    const source = stats.isFile()
      ? createFileSource(name, path, stats)
      : createPipeSource(name, path);
    listing.sources.push({ ...source, relativePath: name.replace(/^.*[/\\]/s, "") });
  }
  return listing;
}

function createFileSource(name: string, path: string, listed: Stats) {
  /** Fills `bytes` from `offset`, then checks that the file has not changed since it was listed. */
  async function readAt(file: FileHandle, bytes: Uint8Array, offset: number): Promise<void> {
    for (let filled = 0, count = 1; filled < bytes.length && count > 0; filled += count) {
      const reading = file.read(bytes, filled, bytes.length - filled, offset + filled);
      count = (await reading.catch((error) => throwReadError(name, error))).bytesRead;
    }
    checkUnchanged(getFs().fstatSync(file.fd));
  }

  function checkUnchanged(current: Stats): void {
    if (current.size !== listed.size || current.mtimeMs !== listed.mtimeMs) throwFileChanged(name);
  }

  function throwOpenError(error: unknown): never {
    if (error instanceof StarfoldError) throw error;
    const isDeleted = (error as NodeJS.ErrnoException).code === "ENOENT";
    return isDeleted ? throwFileChanged(name) : throwReadError(name, error);
  }

  const open = () => getFs().promises.open(path).catch(throwOpenError);

  /** For a small file, the asynchronous calls take several times as long as the read. */
  function readSync(): Uint8Array {
    try {
      const bytes = getFs().readFileSync(path);
      checkUnchanged(getFs().statSync(path));
      return bytes;
    } catch (error) {
      return throwOpenError(error);
    }
  }

  async function* read(start: number): AsyncGenerator<Uint8Array> {
    if (listed.size <= MAX_SYNC_READ_BYTES) return yield readSync().subarray(start);
    const file = await open();
    let offset = start;
    try {
      yield* readAhead(async (freeBuffer) => {
        const length = Math.min(CHUNK_BYTES, listed.size - offset);
        const bytes = new Uint8Array(freeBuffer ?? new ArrayBuffer(length), 0, length);
        await readAt(file, bytes, offset);
        offset += length;
        return bytes;
      });
    } finally {
      await file.close();
    }
  }

  async function slice(start: number, end: number): Promise<ArrayBuffer> {
    const bytes = new Uint8Array(Math.min(end, listed.size) - start);
    const file = await open();
    await readAt(file, bytes, start).finally(() => file.close());
    return bytes.buffer;
  }

  return { name, size: listed.size, read, slice };
}

/** A named pipe, such as a shell's `<(command)`. */
function createPipeSource(name: string, path: string) {
  let isConsumed = false;
  async function* read(): AsyncGenerator<Uint8Array> {
    if (isConsumed) {
      throw new StarfoldError("stream-consumed", `${name} is a pipe and cannot be read again.`);
    }
    isConsumed = true;
    try {
      yield* getFs().createReadStream(path, { highWaterMark: CHUNK_BYTES });
    } catch (error) {
      throwReadError(name, error);
    }
  }
  return { name, size: undefined, read };
}

function tryFileCall<T>(name: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    throwReadError(name, error);
  }
}

function throwReadError(name: string, error: unknown): never {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === "ENOENT") throw new StarfoldError("file-not-found", `${name} does not exist.`);
  throw new StarfoldError("unreadable-file", `${name} could not be read (${message}).`);
}

function throwFileChanged(name: string): never {
  throw new StarfoldError(
    "file-changed",
    `${name} was changed, moved or deleted after it was opened. Open it again.`,
  );
}
