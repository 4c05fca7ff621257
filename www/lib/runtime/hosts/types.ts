import type { Port } from "../../worker/channel.ts";

/** A running worker. */
export interface WorkerHandle extends Port {
  /** Sets whether the worker keeps Node from exiting. */
  setKeepAlive(isEnabled: boolean): void;
  /** Treats the release of the Web Lock `name` as the worker's exit. Node does not need it. */
  watchLock?(name: string): void;
  terminate(): void;
}

/** Everything that differs between a browser and Node. */
export interface Host {
  coreCount: number;
  /** The device's memory, or an estimate of it. */
  memoryBytes: number;
  canShareMemory: boolean;
  /** Resolves a string without a scheme as a URL in a page, and as a path in Node. */
  resolve(address: string): URL;
  /** The path of `url`, if it is a file that a worker can open by itself. */
  toFilePath(url: URL): string | undefined;
  /** Starts a worker from its source text or its URL. */
  spawnWorker(script: string | URL, onExit: (reason: string) => void): WorkerHandle;
  readAsset(url: URL): Promise<Uint8Array<ArrayBuffer>>;
  compileWasm(url: URL): Promise<WebAssembly.Module>;
  /** Requests an input. Reading a truncated body fails. */
  fetch(url: URL, headers: Record<string, string>, signal: AbortSignal): Promise<Response>;
}
