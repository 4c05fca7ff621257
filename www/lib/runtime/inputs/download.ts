import { StarfoldError } from "../../error.ts";
import { skipBytes } from "../../io/bytes.ts";
import { Cursor } from "../../io/cursor.ts";
import { decodePercents } from "../../io/path-fields.ts";
import { getHost } from "../hosts/index.ts";
import { describeRequestError } from "../urls.ts";
import { BLOCK_BYTES, BlockChecksums } from "./block-checksums.ts";
import {
  checkStatus,
  fetchFailedError,
  getFileName,
  getResourceSize,
  readChunks,
} from "./responses.ts";
import type { ByteStream } from "./types.ts";

/** Consecutive requests that may fail without delivering a new byte. */
const MAX_FAILED_REQUESTS = 3;
const PARTIAL_CONTENT = 206;
const RANGE_NOT_SATISFIABLE = 416;

/** What is known about the one version of a resource that the engine has read from. */
interface Version {
  /** Its ETag and Last-Modified headers. */
  validators: string;
  /** Absent if unknown. A cross-origin response hides whether its length is a compressed one. */
  exactSize: number | undefined;
  /** Byte ranges of a compressed response would count compressed bytes. */
  allowsRanges: boolean;
  checksums: BlockChecksums;
}

/**
 * A URL as an input. An interrupted download is resumed, and bytes that are downloaded again are
 * verified before they are yielded. So every read yields the same bytes, or throws.
 */
export class Download implements ByteStream {
  readonly name: string;
  readonly isSeekable = true;
  size: number | undefined;
  readonly #url: URL;
  readonly #headers: Record<string, string> = {};
  #version: Version | undefined;

  constructor(url: URL) {
    this.name = getFileName(url);
    // `fetch` rejects a URL with credentials, and quotes them in its error.
    this.#url = Object.assign(new URL(url), { username: "", password: "" });
    if (url.username || url.password) {
      const credentials = new TextEncoder().encode(
        decodePercents(`${url.username}:${url.password}`),
      );
      this.#headers.Authorization = `Basic ${btoa(String.fromCharCode(...credentials))}`;
    }
  }

  async *open(signal: AbortSignal, offset: number): AsyncGenerator<Uint8Array> {
    let position = offset;
    for (let failureCount = 1; ; failureCount++) {
      try {
        for await (const chunk of this.#readResponse(position, signal)) {
          position += chunk.length;
          failureCount = 0;
          yield chunk;
        }
        return;
      } catch (error) {
        if (error instanceof StarfoldError || signal.aborted) throw error;
        if (failureCount < MAX_FAILED_REQUESTS) continue;
        const message = `The download of ${this.name} keeps ending early, after ${position} bytes (${describeRequestError(error)}).`;
        throw new StarfoldError("truncated-input", message);
      }
    }
  }

  reset(): void {
    this.#version = undefined;
  }

  /** Makes one request, and yields the bytes from `position` on. */
  async *#readResponse(position: number, signal: AbortSignal): AsyncGenerator<Uint8Array> {
    // The range includes a block that was read before, which shows a change that no header does.
    const overlapStart = Math.max(0, Math.floor(position / BLOCK_BYTES) - 1) * BLOCK_BYTES;
    const rangeStart = this.#version?.allowsRanges ? overlapStart : 0;
    const response = await this.#request(rangeStart, signal);
    const start = response.status === PARTIAL_CONTENT ? rangeStart : 0;
    const version = this.#checkVersion(response);
    const body = new Cursor(readChunks(response.body, signal));
    yield* skipBytes(this.#verifyBody(body, start, version), position - start);

    // An abort looks like the end of the body.
    signal.throwIfAborted();
    const { length } = version.checksums;
    if (length < (version.exactSize ?? 0)) throw new Error("the response is incomplete");
    version.exactSize = length;
  }

  async #request(rangeStart: number, signal: AbortSignal): Promise<Response> {
    const headers = { ...this.#headers, ...(rangeStart > 0 && { Range: `bytes=${rangeStart}-` }) };
    const response = await getHost()
      .fetch(this.#url, headers, signal)
      .catch((error) => {
        throw fetchFailedError(this.name, describeRequestError(error));
      });
    if (response.status === RANGE_NOT_SATISFIABLE) throw this.#changedError();
    checkStatus(this.name, response);
    return response;
  }

  /** Returns the version that is being read. Throws if the headers of `response` show another. */
  #checkVersion(response: Response): Version {
    const { headers, type } = response;
    // A server that compresses on the fly alters the ETag of whole responses, but not of ranges.
    const etag = headers.get("ETag")?.replace(/^W\/|-gzip/g, "");
    const validators = `${etag} ${headers.get("Last-Modified")}`;
    const size = getResourceSize(response);
    const exactSize = type === "cors" ? undefined : size;
    if (!this.#version) this.size = size;
    this.#version ??= {
      validators,
      exactSize,
      allowsRanges: !headers.has("Content-Encoding"),
      checksums: new BlockChecksums(),
    };
    const version = this.#version;
    version.exactSize ??= exactSize;
    const isResized = exactSize !== undefined && exactSize !== version.exactSize;
    if (isResized || validators !== version.validators) throw this.#changedError();
    return version;
  }

  /** Yields `body`, which starts at the block boundary `start`, checking or recording each byte. */
  async *#verifyBody(body: Cursor, start: number, version: Version): AsyncGenerator<Uint8Array> {
    const { checksums } = version;
    for (let offset = start; offset < checksums.length; ) {
      const remaining = checksums.length - offset;
      const { length: available } = await body.peek(Math.min(remaining, BLOCK_BYTES));
      const length = available >= remaining ? remaining : available - (available % BLOCK_BYTES);
      const bytes = await body.read(length || BLOCK_BYTES, "the response");
      if (!checksums.matches(offset, bytes)) throw this.#changedError();
      offset += length;
      yield bytes;
    }
    for await (const chunk of body.readToEnd()) {
      const size = checksums.length + chunk.length;
      if (size > (version.exactSize ?? size)) throw this.#changedError();
      checksums.append(chunk);
      yield chunk;
    }
  }

  #changedError(): StarfoldError {
    const message = `${this.name} changed on the server while it was being read. Try again.`;
    return new StarfoldError("file-changed", message);
  }
}
