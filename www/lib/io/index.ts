/**
 * Turns a dataset's inputs into the text files that the engine reads:
 * sources (files, directories, streams) ─▶ containers (archives, workbooks, tables) ─▶ members.
 */
import { Cursor } from "./cursor.ts";
import { DecompressorPool } from "./decompressor.ts";
import type { Entry } from "./entry.ts";
import { emptyInputError, skippedFileProblem } from "./errors.ts";
import { CHUNK_BYTES, DecompressionLimiter } from "./limits.ts";
import { MemberWriter } from "./member-writer.ts";
import { type Listing, listSources } from "./sources/index.ts";
import type {
  AssetLoader,
  FileSource,
  InputDescriptor,
  InputEvent,
  InputPosition,
} from "./types.ts";
import { Walker } from "./walker.ts";

export type { InputDescriptor, InputEvent, InputPosition, StreamDescriptor } from "./types.ts";

/** Opening a small file takes longer than reading it, so this many are opened concurrently. */
const PREFETCH_FILE_COUNT = 32;

/** The state of a pass at the start of a source, from which a later pass can resume. */
interface Checkpoint {
  memberCount: number;
  /** Whether the source is one member with the same byte offsets. */
  isPassThrough: boolean;
}

interface OpenSource {
  entry: Entry;
  limiter: DecompressionLimiter;
}

/** Reads the inputs of one dataset, in any number of passes. */
export class InputReader {
  /** The position of the current pass, in bytes of the inputs as they are stored. */
  bytesRead = 0;
  readonly #inputs: readonly InputDescriptor[];
  readonly #assets: AssetLoader;
  readonly #detectsDocuments: boolean;
  /** By source index. */
  readonly #checkpoints: Checkpoint[] = [];
  /** Cached, so that a later pass reads the same files or reports that they changed. */
  #listing: Listing | undefined;
  #totalBytes: number | undefined;

  /** Without `detectsDocuments`, text files in label directories are read like any others. */
  constructor(inputs: readonly InputDescriptor[], assets: AssetLoader, detectsDocuments: boolean) {
    this.#inputs = inputs;
    this.#assets = assets;
    this.#detectsDocuments = detectsDocuments;
  }

  /** The size of all inputs. That of a download is known only once it has started. */
  get totalBytes(): number | undefined {
    this.#totalBytes ??= sumSizes(this.#listing?.sources ?? []) || undefined;
    return this.#totalBytes;
  }

  /** Yields each member from `start` on, and then its bytes, which are valid until the next pull. */
  async *read(start: InputPosition): AsyncGenerator<InputEvent | Uint8Array> {
    const { sources, skippedNames } = this.#list();
    const { sourceIndex, memberCount, offset } = this.#seek(start);
    const isSinglePass = sources.some((source) => !source.slice);
    const writer = new MemberWriter(start, memberCount, isSinglePass);
    const walker = new Walker(writer, { detectsDocuments: this.#detectsDocuments });
    const context = { assets: this.#assets, decompressors: new DecompressorPool(this.#assets) };
    this.bytesRead = (sumSizes(sources.slice(0, sourceIndex)) || 0) + offset;

    for (const name of skippedNames) {
      yield* writer.report(skippedFileProblem(name, "hidden, metadata, or not a regular file"));
    }
    const queue: OpenSource[] = [];
    try {
      for (let index = sourceIndex; index < sources.length; index++) {
        const sourceOffset = index === sourceIndex ? offset : 0;
        for (const source of sources.slice(index + queue.length, index + PREFETCH_FILE_COUNT)) {
          queue.push(this.#open(source, queue.length === 0 ? sourceOffset : 0));
        }
        const { entry, limiter } = queue[0] as OpenSource;
        if (walker.isStateless) this.#saveCheckpoint(index, writer.memberCount, entry);
        if (sourceOffset > 0) yield* walker.writeMember(entry, sourceOffset);
        else yield* walker.visit(entry, { ...context, limiter });
        await entry.bytes.close();
        queue.shift();
      }
    } finally {
      await Promise.allSettled(queue.map(({ entry }) => entry.bytes.close()));
    }
    yield* walker.finish();
  }

  /** Discards what earlier passes have learned about the contents of the inputs. */
  reset(): void {
    this.#checkpoints.length = 0;
    this.#totalBytes = undefined;
  }

  #list(): Listing {
    this.#listing ??= listSources(this.#inputs);
    const { sources, skippedNames } = this.#listing;
    if (sources.length + skippedNames.length > 0) return this.#listing;
    throw emptyInputError(this.#inputs[0]?.name ?? "the input");
  }

  /** The last point at or before `position` from which a source can be read directly. */
  #seek({ member, offset }: InputPosition) {
    const isStart = member + offset === 0;
    const sourceIndex = isStart
      ? -1
      : this.#checkpoints.findLastIndex(({ memberCount }) => memberCount <= member);
    const checkpoint = this.#checkpoints[sourceIndex];
    if (!checkpoint) return { sourceIndex: 0, memberCount: 0, offset: 0 };
    const { memberCount, isPassThrough } = checkpoint;
    const canSeek = isPassThrough && memberCount === member;
    return { sourceIndex, memberCount, offset: canSeek ? offset : 0 };
  }

  #saveCheckpoint(sourceIndex: number, memberCount: number, entry: Entry): void {
    const checkpoint = this.#checkpoints[sourceIndex] ?? { memberCount, isPassThrough: false };
    this.#checkpoints[sourceIndex] = checkpoint;
    entry.onPassThrough = () => {
      checkpoint.isPassThrough = true;
    };
  }

  /** Opens `source` at `offset`, counting every byte read from it. */
  #open(source: FileSource, offset: number): OpenSource {
    const { name, relativePath, size = 0, slice } = source;
    const { sources, skippedNames } = this.#list();
    const limiter = new DecompressionLimiter(name);
    const countBytes = (byteCount: number) => {
      limiter.addCompressed(byteCount);
      this.bytesRead = Math.min(this.bytesRead + byteCount, this.totalBytes ?? Infinity);
    };
    async function* readChunks(): AsyncGenerator<Uint8Array> {
      for await (const chunk of source.read(offset)) {
        countBytes(chunk.length);
        yield chunk;
      }
    }
    const seekable = slice && {
      size,
      slice(start: number, end: number) {
        countBytes(end - start);
        return slice(start, end);
      },
    };
    const bytes = new Cursor(readChunks());
    if (slice && size <= CHUNK_BYTES) bytes.prefetch();
    const hasSiblings = sources.length + skippedNames.length > 1;
    return { entry: { name, relativePath, hasSiblings, seekable, bytes }, limiter };
  }
}

/** NaN if a size is unknown. */
function sumSizes(sources: FileSource[]): number {
  return sources.reduce((sum, { size }) => sum + (size ?? Number.NaN), 0);
}
