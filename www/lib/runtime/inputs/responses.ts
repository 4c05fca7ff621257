import { StarfoldError } from "../../error.ts";
import { decodePercents } from "../../io/path-fields.ts";

/** The name of an input that has none. */
export const DEFAULT_NAME = "input";

/** Safari cannot iterate over a stream, and no browser's iterator can abort a stalled read. */
export async function* readChunks(stream: ReadableStream<Uint8Array> | null, signal: AbortSignal) {
  if (!stream) return;
  if (stream.locked) {
    const message = "The stream or response is locked, because it has already been read elsewhere.";
    throw new StarfoldError("stream-consumed", message);
  }
  const reader = stream.getReader();
  signal.addEventListener("abort", () => reader.cancel().catch(() => {}));
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

export function fetchFailedError(name: string, reason: string): StarfoldError {
  return new StarfoldError("fetch-failed", `Could not fetch ${name}: ${reason}.`);
}

export function checkStatus(name: string, { ok, status }: Response): void {
  if (!ok) throw fetchFailedError(name, `the server answered ${status}`);
}

/** The size of the whole resource after decoding, if the headers state it. */
export function getResourceSize({ headers, status }: Response): number | undefined {
  if (headers.has("Content-Encoding")) return undefined;
  const size =
    status === 206 ? headers.get("Content-Range")?.split("/")[1] : headers.get("Content-Length");
  return Number(size) || undefined;
}

/** Only the file name: the rest of a URL may be secret, and reports are shared. */
export function getFileName({ protocol, pathname, host }: URL): string {
  if (!host || protocol === "blob:") return DEFAULT_NAME;
  return decodePercents(pathname.slice(pathname.lastIndexOf("/") + 1).replace(/;.*/, "")) || host;
}
