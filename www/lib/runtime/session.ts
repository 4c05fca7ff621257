import { asStarfoldError, errorWithHint, getErrorMessage, StarfoldError } from "../error.ts";
import { Channel } from "../worker/channel.ts";
import type { HostMethods, WorkerMethods } from "../worker/protocol.ts";
import { compileEngine, getWorkerScript, locateAsset, readAsset } from "./assets.ts";
import { CancellationScope } from "./cancellation.ts";
import { getHost } from "./hosts/index.ts";
import type { WorkerHandle } from "./hosts/types.ts";
import type { Settings, Threads } from "./options.ts";

/** The host methods that concern datasets and jobs. */
export type DatasetMethods = Pick<HostMethods, "pull" | "resetStreams" | "reportProgress">;

interface Connection {
  handle: WorkerHandle;
  channel: Channel<WorkerMethods>;
}

/** A coordinator, its pool and their memory, from their start until they are stopped or crash. */
export class Session {
  /** Resolves once the engine accepts calls. */
  readonly started: Promise<Threads>;
  readonly #scope = new CancellationScope();
  /** The coordinator, and then the pool. */
  readonly #workers: Connection[] = [];
  #isStarted = false;
  #callsInFlight = 0;

  constructor(settings: Settings, datasetMethods: DatasetMethods) {
    this.started = this.#scope.run(() => this.#start(settings, datasetMethods));
  }

  get isStopped(): boolean {
    return this.#scope.isCancelled;
  }

  /** Calls the coordinator. Every error is a `StarfoldError`. */
  async call<Name extends keyof WorkerMethods>(
    method: Name,
    ...parameters: Parameters<WorkerMethods[Name]>
  ) {
    return this.#scope.run(() => {
      const { channel } = this.#workers[0] as Connection;
      try {
        return channel.call(method, ...parameters).catch((error) => this.#rethrow(error));
      } catch (cause) {
        const message = `Options must be plain data: ${getErrorMessage(cause)}`;
        throw new StarfoldError("invalid-argument", message, { cause });
      }
    });
  }

  /** Calls the coordinator without waiting for a result. */
  notify<Name extends keyof WorkerMethods>(
    method: Name,
    ...parameters: Parameters<WorkerMethods[Name]>
  ): void {
    if (!this.isStopped) this.#workers[0]?.channel.notify(method, ...parameters);
  }

  /** Keeps Node running until `promise` settles. At all other times it is free to exit. */
  async keepAliveUntil<T>(promise: Promise<T>): Promise<T> {
    this.#addCallsInFlight(+1);
    try {
      return await promise;
    } finally {
      this.#addCallsInFlight(-1);
    }
  }

  /** Terminates the workers, which frees the memory. Calls in flight fail with `reason`. */
  stop(reason: StarfoldError): void {
    this.#scope.cancel(reason);
    this.#terminateWorkers(0);
  }

  async #start(settings: Settings, datasetMethods: DatasetMethods): Promise<Threads> {
    const { threads: requestedThreads, threadsReason, budget } = settings;
    try {
      // The download, the compilation and the start of every worker all overlap.
      const compiling = compileEngine(settings);
      const workerCount = requestedThreads > 1 ? 1 + requestedThreads : 1;
      while (this.#workers.length < workerCount) this.#spawnWorker(settings, datasetMethods);
      const threads = await this.call("startEngine", {
        module: await compiling,
        threads: requestedThreads,
        budget,
      });
      this.#isStarted = true;
      if (threads === requestedThreads) return { threads, threadsReason };
      this.#terminateWorkers(1);
      return { threads, threadsReason: "sharing-refused" };
    } catch (error) {
      return this.#rethrow(error);
    }
  }

  #spawnWorker(settings: Settings, datasetMethods: DatasetMethods): void {
    const handle = getHost().spawnWorker(getWorkerScript(settings), (cause) => {
      if (this.#workers.some((worker) => worker.handle === handle))
        this.#handleCrash(`a worker exited: ${cause}`);
    });
    const channel = new Channel<WorkerMethods>(handle, {
      ...datasetMethods,
      startPool: async (message) => {
        const pool = this.#workers.slice(1);
        await Promise.all(pool.map((worker) => worker.channel.call("joinPool", message)));
      },
      readAsset: (name) => readAsset(name, settings),
      locateAsset: (name) => locateAsset(name, settings).href,
      watchLock: (name) => handle.watchLock?.(name),
      reportCrash: (cause) => void this.#handleCrash(cause),
    } satisfies HostMethods);
    handle.setKeepAlive(false);
    this.#workers.push({ handle, channel });
  }

  #terminateWorkers(firstIndex: number): void {
    for (const { handle } of this.#workers.splice(firstIndex)) handle.terminate();
  }

  #addCallsInFlight(delta: number): void {
    this.#callsInFlight += delta;
    for (const { handle } of this.#workers) handle.setKeepAlive(this.#callsInFlight > 0);
  }

  /** An error without a code is a trap or a bug, after which the engine's state is undefined. */
  #rethrow(thrown: unknown): never {
    const error = asStarfoldError(thrown) ?? this.#handleCrash(getErrorMessage(thrown));
    if (!this.#isStarted) this.stop(error);
    throw error;
  }

  #handleCrash(cause: string): StarfoldError {
    const error = crashError(cause, this.#isStarted);
    this.stop(error);
    return error;
  }
}

function crashError(cause: string, wasStarted: boolean): StarfoldError {
  if (/out of memory/i.test(cause)) {
    const hint = "Request a smaller result, close other datasets or lower memoryBudget.";
    return errorWithHint("out-of-memory", "The engine ran out of memory.", "memoryBudget", hint);
  }
  return wasStarted
    ? new StarfoldError(
        "engine-crashed",
        `The engine crashed, and restarts at the next call (${cause}).`,
      )
    : new StarfoldError("load-failed", `The engine could not start (${cause}).`);
}
