import { closedError, StarfoldError } from "../error.ts";
import type { MemoryUse, Progress } from "../worker/protocol.ts";
import type { StreamProxy } from "./inputs/stream-proxy.ts";
import { type EngineOptions, resolveSettings, type Settings, type Threads } from "./options.ts";
import { Session } from "./session.ts";

/** How long the workers outlive the last dataset, so that consecutive calls reuse them. */
const IDLE_TIMEOUT_MS = 2000;

const engines = new Map<string, Engine>();

/** The engine for one set of options. It starts a session on demand, and again after a crash. */
export class Engine {
  /** The streams of each open dataset, by dataset id and input index. */
  readonly #proxies = new Map<number, Map<number, StreamProxy>>();
  /** The progress callback of each running job, by job id. */
  readonly progressListeners = new Map<number, (progress: Progress) => void>();
  readonly #settings: Settings;
  #session: Session | undefined;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  /** The engine that runs with these options. */
  static getOrCreate(options: EngineOptions): Engine {
    const settings = resolveSettings(options);
    const key = JSON.stringify(settings);
    const engine = engines.get(key) ?? new Engine(settings);
    engines.set(key, engine);
    return engine;
  }

  private constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** The current session, which may still be starting. */
  getSession(): Session {
    clearTimeout(this.#idleTimer);
    if (!this.#session || this.#session.isStopped) {
      this.#session = new Session(this.#settings, {
        pull: (datasetId, inputIndex, offset) => this.#getProxy(datasetId, inputIndex).pull(offset),
        resetStreams: (datasetId) => {
          for (const proxy of this.#proxies.get(datasetId)?.values() ?? []) proxy.reset();
        },
        reportProgress: (jobId, progress) => this.progressListeners.get(jobId)?.(progress),
      });
    }
    return this.#session;
  }

  /** Keeps the workers running until the dataset is removed. */
  addDataset(datasetId: number, proxies: Map<number, StreamProxy>): void {
    this.#proxies.set(datasetId, proxies);
  }

  removeDataset(datasetId: number): void {
    if (!this.#proxies.delete(datasetId) || this.#proxies.size > 0) return;
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => {
      this.#session?.stop(new StarfoldError("closed", "The engine has shut down."));
      this.#session = undefined;
    }, IDLE_TIMEOUT_MS);
    this.#idleTimer.unref?.();
  }

  /** The allocated bytes, if the engine is running. */
  async getMemoryUse(): Promise<MemoryUse | undefined> {
    const session = this.#session;
    const use = session?.started.then(() => session.call("getMemoryUse"));
    return use && session?.keepAliveUntil(use).catch(() => undefined);
  }

  #getProxy(datasetId: number, inputIndex: number): StreamProxy {
    const proxy = this.#proxies.get(datasetId)?.get(inputIndex);
    if (!proxy) throw closedError();
    return proxy;
  }
}

/**
 * Downloads the engine and starts its workers ahead of the first call with the same options.
 * They stay until a dataset has been opened and the last one has been closed.
 */
export async function preload(options: EngineOptions = {}): Promise<Threads> {
  const session = Engine.getOrCreate(options).getSession();
  return session.keepAliveUntil(session.started);
}

/** The memory that the running engines hold. It is zero once their workers have ended. */
export async function memoryUse(): Promise<MemoryUse> {
  const total = { used: 0, peak: 0 };
  for (const engine of engines.values()) {
    const use = await engine.getMemoryUse();
    total.used += use?.used ?? 0;
    total.peak += use?.peak ?? 0;
  }
  return total;
}
