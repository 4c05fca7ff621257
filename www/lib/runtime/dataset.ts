import { closedError, StarfoldError } from "../error.ts";
import type { Answer, JobRequest, ReadOptions } from "../generated/types.ts";
import { invalidArgumentError } from "../validation/arguments.ts";
import type { Progress, SerializedInput } from "../worker/protocol.ts";
import { type CancellationScope, runCancellable } from "./cancellation.ts";
import { Engine } from "./engine.ts";
import { type Input, type Replayable, type ResolvedInput, resolveInput } from "./inputs/index.ts";
import { StreamProxy } from "./inputs/stream-proxy.ts";
import type { EngineOptions, Threads, ThreadsReason } from "./options.ts";
import type { Session } from "./session.ts";

/** Inputs that can be queried until they are closed. */
export interface Dataset extends Threads {
  /** Identifies the dataset in a plan. */
  readonly id: number;
  /** Frees its memory. Calls in flight and later ones fail with the code `closed`. */
  close(): Promise<void>;
}

/** The options for observing and cancelling a call. */
export interface RunOptions {
  /** Cancels the call, which then fails with the code `cancelled`. */
  signal?: AbortSignal;
  /** Called a few times each second, and at the end. If it throws, so does the call. */
  onProgress?: (progress: Progress) => void;
}

let nextDatasetId = 0;
let nextJobId = 0;

/** Starts the engine if necessary, and registers a dataset with it. Nothing is read yet. */
export async function openDataset(
  inputs: Input[] | Replayable,
  options: ReadOptions,
  engineOptions: EngineOptions & Pick<RunOptions, "signal">,
): Promise<Dataset> {
  const dataset = new OpenDataset(Engine.getOrCreate(engineOptions), inputs, options);
  try {
    const session = dataset.engine.getSession();
    await session.keepAliveUntil(
      runCancellable(engineOptions.signal, () => dataset.openIn(session)),
    );
    return dataset;
  } catch (error) {
    await dataset.close();
    throw error;
  }
}

/** Executes `request`, whose plans refer to the datasets `handles`. Jobs on one dataset run in order. */
export async function runJob(
  handles: Dataset[],
  request: JobRequest,
  options: RunOptions,
  /** For a request that names no dataset. */
  engineOptions?: EngineOptions,
): Promise<Answer[]> {
  const datasets = [...new Set(handles)] as OpenDataset[];
  const engine = engineOptions ? Engine.getOrCreate(engineOptions) : getSharedEngine(datasets);
  const session = engine.getSession();
  const jobId = nextJobId++;

  async function execute(call: CancellationScope): Promise<Answer[]> {
    engine.progressListeners.set(jobId, (progress) => {
      try {
        options.onProgress?.(progress);
      } catch (error) {
        call.cancel(error);
      }
    });
    for (const dataset of datasets) dataset.calls.add(call);
    try {
      return await call.run(async () => {
        await Promise.all([session.started, ...datasets.map((dataset) => dataset.openIn(session))]);
        const ids = datasets.map(({ id }) => id);
        return call.run(() =>
          session.call("runJob", jobId, ids, request, Boolean(options.onProgress)),
        );
      });
    } catch (error) {
      session.notify("cancelJob", jobId);
      throw datasets.reduce((reason, dataset) => dataset.restoreError(reason), error);
    } finally {
      engine.progressListeners.delete(jobId);
      for (const dataset of datasets) dataset.calls.delete(call);
    }
  }
  return session.keepAliveUntil(runCancellable(options.signal, execute));
}

function getSharedEngine(datasets: OpenDataset[]): Engine {
  if (datasets.some((dataset) => dataset.isClosed)) throw closedError();
  const [engine, ...others] = new Set(datasets.map((dataset) => dataset.engine));
  if (engine && others.length === 0) return engine;
  throw invalidArgumentError(
    "Bags that are used together must be opened with the same threads, memoryBudget, assetsUrl, workerUrl and modelsUrl.",
  );
}

/** Keeps what is needed to reopen the dataset in a new session after a crash. */
class OpenDataset implements Dataset {
  readonly id = nextDatasetId++;
  readonly engine: Engine;
  /** The calls in flight, which `close` cancels. */
  readonly calls = new Set<CancellationScope>();
  threads = 1;
  threadsReason: ThreadsReason = "cores";
  isClosed = false;
  readonly #inputs: SerializedInput[];
  readonly #options: ReadOptions;
  /** By input index. Inputs that the coordinator reads by itself have none. */
  readonly #proxies = new Map<number, StreamProxy>();
  #opening: { session: Session; done: Promise<void> } | undefined;

  constructor(engine: Engine, inputs: Input[] | Replayable, options: ReadOptions) {
    const preservesErrors = !Array.isArray(inputs);
    const resolved: ResolvedInput[] = Array.isArray(inputs)
      ? inputs.map(resolveInput)
      : [{ name: inputs.name, open: () => inputs.open() }];
    if (resolved.length === 0) throw invalidArgumentError("There is no input to read.");
    this.#inputs = resolved.map((input, index) => {
      if ("kind" in input) return input;
      this.#proxies.set(index, new StreamProxy(input, { preservesErrors }));
      return { kind: "stream", name: input.name, size: input.size, isSeekable: input.isSeekable };
    });
    this.#options = options;
    this.engine = engine;
    engine.addDataset(this.id, this.#proxies);
  }

  /** Registers the dataset with `session`, once. */
  openIn(session: Session): Promise<void> {
    if (this.#opening?.session !== session) this.#opening = { session, done: this.#open(session) };
    return this.#opening.done;
  }

  /** The error that a `Replayable` threw, if it caused `error`, or else `error`. */
  restoreError(error: unknown): unknown {
    const failure = this.#proxies.get(0)?.failure;
    const isUnreadable = error instanceof StarfoldError && error.code === "unreadable-file";
    return failure && isUnreadable ? failure.thrown : error;
  }

  async close(): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    const reason = closedError();
    for (const call of this.calls) call.cancel(reason);
    for (const proxy of this.#proxies.values()) proxy.close(reason);
    this.engine.removeDataset(this.id);
    const { session, done } = this.#opening ?? {};
    const unregister = () => session?.notify("closeDataset", this.id);
    done?.then(unregister, () => {});
  }

  async #open(session: Session): Promise<void> {
    Object.assign(this, await session.started);
    await session.call("openDataset", this.id, this.#inputs, this.#options);
  }
}
