import { StarfoldError } from "../../error.ts";
import type { Host, WorkerHandle } from "./types.ts";

const GIB = 2 ** 30;
/** Only Chromium reports the device's memory. */
const DEFAULT_MEMORY_GIB = 4;

/** The host for a page, or for a worker that the caller started. */
export function createBrowserHost(): Host {
  checkBrowserSupport();
  const { hardwareConcurrency, deviceMemory } = navigator as Navigator & { deviceMemory?: number };
  let blobUrl: string | undefined;
  return {
    coreCount: hardwareConcurrency || 1,
    memoryBytes: (deviceMemory ?? DEFAULT_MEMORY_GIB) * GIB,
    canShareMemory: globalThis.crossOriginIsolated,
    resolve: (address) => new URL(address, globalThis.document?.baseURI ?? location.href),
    toFilePath: () => undefined,
    spawnWorker(script, onExit) {
      if (typeof script !== "string") return spawnWorker(script, onExit);
      // A blob has the page's origin even when the package comes from another.
      blobUrl ??= URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
      return spawnWorker(blobUrl, onExit);
    },
    readAsset: async (url) => new Uint8Array(await (await fetchAsset(url)).arrayBuffer()),
    async compileWasm(url) {
      const response = await fetchAsset(url);
      // Streaming compilation needs a media type that not every server sends.
      return response.headers.get("Content-Type") === "application/wasm"
        ? WebAssembly.compileStreaming(response)
        : WebAssembly.compile(await response.arrayBuffer());
    },
    fetch: (url, headers, signal) => fetch(url, { headers, signal }),
  };
}

/** Tests for the newest features that the package uses. Each is later than WebAssembly SIMD. */
function checkBrowserSupport(): void {
  if (globalThis.WebAssembly && "any" in AbortSignal && "Segmenter" in Intl) return;
  throw new StarfoldError(
    "load-failed",
    "Starfold needs Chrome or Edge 116, Firefox 125, Safari 17.4 or later, with WebAssembly enabled.",
  );
}

function spawnWorker(url: string | URL, onExit: (reason: string) => void): WorkerHandle {
  const worker = new Worker(url, { name: "starfold" });
  worker.onerror = (event) => {
    event.preventDefault();
    onExit(event.message ?? "its script is missing or blocked; under a strict CSP, set workerUrl");
  };
  worker.onmessageerror = () => onExit("one of its messages could not be deserialized");
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    listen: (receive) => worker.addEventListener("message", ({ data }) => receive(data)),
    setKeepAlive() {},
    watchLock: (name) =>
      void onRelease(name, () => onExit("the browser terminated it")).catch(() => {}),
    terminate: () => worker.terminate(),
  };
}

async function onRelease(lockName: string, callback: () => void): Promise<void> {
  // A lock that is available from the start is in a partition that this page cannot see.
  const isHeld = await navigator.locks.request(lockName, { ifAvailable: true }, (lock) => !lock);
  if (isHeld) await navigator.locks.request(lockName, callback);
}

async function fetchAsset(url: URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // A host of single-page apps answers any unknown path with its index page.
  if (response.headers.get("Content-Type")?.startsWith("text/html"))
    throw new Error("the server answered with a web page");
  return response;
}
