// Node's modules are not imported, so that bundlers for the web never see them.
import type { IncomingMessage } from "node:http";
import { getErrorMessage } from "../../error.ts";
import type { Host } from "./types.ts";

const URL_WITH_AUTHORITY = /^[a-z][a-z\d+.-]+:\/\//i;

export function createNodeHost(): Host {
  const { readFile } = process.getBuiltinModule("node:fs/promises");
  const { availableParallelism, totalmem } = process.getBuiltinModule("node:os");
  const { fileURLToPath, pathToFileURL } = process.getBuiltinModule("node:url");
  const threads = process.getBuiltinModule("node:worker_threads");
  return {
    coreCount: availableParallelism(),
    memoryBytes: Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY),
    canShareMemory: true,
    resolve: (address) =>
      URL_WITH_AUTHORITY.test(address) ? new URL(address) : pathToFileURL(address),
    toFilePath: (url) => (url.protocol === "file:" ? fileURLToPath(url) : undefined),
    spawnWorker(script, onExit) {
      // A worker does not need the program's loaders and preloads, which would slow its start.
      const worker = new threads.Worker(script, { eval: typeof script === "string", execArgv: [] });
      worker.on("error", (error) => onExit(getErrorMessage(error)));
      worker.on("exit", (code) => onExit(`it exited with code ${code}`));
      return {
        post: (message, transfer) => worker.postMessage(message, transfer),
        listen: (receive) => worker.on("message", receive),
        setKeepAlive: (isEnabled) => (isEnabled ? worker.ref() : worker.unref()),
        terminate: () => void worker.terminate(),
      };
    },
    readAsset: async (url) => new Uint8Array(await readFile(url)),
    compileWasm: async (url) => WebAssembly.compile(await readFile(url)),
    fetch: fetchInput,
  };
}

/**
 * Node's `fetch` decodes a truncated compressed body without an error. So compression is declined,
 * and a body that is compressed regardless is requested again, to be decoded by zlib's strict mode.
 */
async function fetchInput(url: URL, headers: Record<string, string>, signal: AbortSignal) {
  const response = await fetch(url, {
    headers: { ...headers, "Accept-Encoding": "identity" },
    signal,
  });
  if (!response.ok || !createDecoder(response.headers.get("Content-Encoding"))) return response;
  await response.body?.cancel().catch(() => {});

  const finalUrl = new URL(response.url);
  const { get } = process.getBuiltinModule(
    finalUrl.protocol === "https:" ? "node:https" : "node:http",
  ) as typeof import("node:http");
  // A redirect to another origin must not receive the credentials.
  const options = { headers: finalUrl.origin === url.origin ? headers : {}, signal };
  const message = await new Promise<IncomingMessage>((resolve, reject) =>
    get(finalUrl, options, resolve).on("error", reject),
  );
  const { pipeline, Readable } = process.getBuiltinModule("node:stream");
  const decoder = createDecoder(message.headers["content-encoding"]);
  const body = Readable.toWeb(decoder ? pipeline(message, decoder, () => {}) : message);
  const init = { status: message.statusCode, headers: message.headers as Record<string, string> };
  return new Response(body as ReadableStream, init);
}

function createDecoder(contentEncoding: string | null | undefined) {
  const zlib = process.getBuiltinModule("node:zlib");
  if (/^(x-gzip|gzip|deflate)$/i.test(contentEncoding ?? "")) return zlib.createUnzip();
  return contentEncoding === "br" ? zlib.createBrotliDecompress() : undefined;
}
