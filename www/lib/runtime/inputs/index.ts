import { errorWithHint } from "../../error.ts";
import { invalidArgumentError } from "../../validation/arguments.ts";
import type { SerializedInput } from "../../worker/protocol.ts";
import { getHost } from "../hosts/index.ts";
import { resolveUrl } from "../urls.ts";
import { Download } from "./download.ts";
import {
  checkStatus,
  DEFAULT_NAME,
  getFileName,
  getResourceSize,
  readChunks,
} from "./responses.ts";
import type { ByteStream } from "./types.ts";

/**
 * Something to read. A string is a URL or, in Node, the path of a file or a directory.
 * A `Response`, a `ReadableStream` or an async iterable can be read only once.
 */
export type Input =
  | Blob
  | Uint8Array
  | ArrayBuffer
  | Response
  | ReadableStream<Uint8Array>
  | AsyncIterable<Uint8Array>
  | URL
  | string;

/** Bytes that can be generated repeatedly. An error from `open` reaches the caller unchanged. */
export interface Replayable {
  name: string;
  open(): AsyncIterable<Uint8Array>;
}

/** An input that the coordinator reads by itself, or a stream that it pulls from this thread. */
export type ResolvedInput = Exclude<SerializedInput, { kind: "stream" }> | ByteStream;

/** Determines how `input` will be read, without reading it. */
export function resolveInput(input: Input): ResolvedInput {
  if (typeof input === "string" || input instanceof URL) return resolveAddress(input);
  // By tag and not by class, so that an input from another frame is recognised too.
  switch (Object.prototype.toString.call(input).slice("[object ".length, -1)) {
    case "File":
    case "Blob":
      return resolveBlob(input as Blob);
    case "Uint8Array":
    case "ArrayBuffer":
      return { kind: "blob", name: DEFAULT_NAME, blob: new Blob([input as BufferSource]) };
    case "Response":
      return resolveResponse(input as Response);
  }
  if ("getReader" in Object(input))
    return createSingleUse(DEFAULT_NAME, (signal) => readChunks(input as ReadableStream, signal));
  if (Symbol.asyncIterator in Object(input))
    return createSingleUse(DEFAULT_NAME, () => input as AsyncIterable<Uint8Array>);
  throw invalidArgumentError(
    `An input must be a File, Blob, Uint8Array, Response, ReadableStream, URL or string, not ${input === null ? "null" : typeof input}.`,
  );
}

function resolveAddress(address: string | URL): ResolvedInput {
  if (address === "") throw invalidArgumentError("An input's URL or path is empty.");
  const url = resolveUrl("An input", address);
  const path = getHost().toFilePath(url);
  if (path === undefined) return new Download(url);
  return { kind: "path", name: typeof address === "string" ? address : path, path };
}

function resolveBlob(blob: Blob): ResolvedInput {
  const { webkitRelativePath, name: fileName } = blob as Partial<File>;
  const name = webkitRelativePath || fileName || DEFAULT_NAME;
  try {
    return { kind: "blob", name, blob: structuredClone(blob) };
  } catch {
    // Node cannot send a blob from `fs.openAsBlob` to a worker.
    return { name, size: blob.size, open: (signal) => readChunks(blob.stream(), signal) };
  }
}

function resolveResponse(response: Response): ByteStream {
  const name = response.url ? getFileName(new URL(response.url)) : DEFAULT_NAME;
  checkStatus(name, response);
  const stream = createSingleUse(name, (signal) => readChunks(response.body, signal));
  return { ...stream, size: getResourceSize(response) };
}

function createSingleUse(name: string, open: ByteStream["open"]): ByteStream {
  let isConsumed = false;
  return {
    name,
    open(signal) {
      if (isConsumed) {
        throw errorWithHint(
          "stream-consumed",
          `${name} is a stream that has already been read, and is not all in memory.`,
          "memoryBudget",
          "Pass a File, a path or a URL, which can be read again, or raise memoryBudget.",
        );
      }
      isConsumed = true;
      return open(signal, 0);
    },
  };
}
