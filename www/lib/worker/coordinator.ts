import { asStarfoldError, closedError, getErrorMessage, StarfoldError } from "../error.ts";
import { Engine, initSync } from "../generated/engine.js";
import type { Answer, JobRequest, JobStep, ReadOptions } from "../generated/types.ts";
import { TimeSlicer } from "../time-slicer.ts";
import type { Channel } from "./channel.ts";
import { DatasetReader } from "./dataset-reader.ts";
import { reserveMemory } from "./memory.ts";
import { startPool } from "./pool.ts";
import { ProgressReporter } from "./progress.ts";
import type {
  EngineInitMessage,
  HostMethods,
  MemoryUse,
  Progress,
  SerializedInput,
} from "./protocol.ts";

/** The error with which the engine requests an asset. See crate/src/common/assets.rs. */
const MISSING_ASSET = /^Missing asset: ([\w.-]+)$/;

/** Owns the engine, steps its jobs, and supplies the input and the assets that they request. */
export class Coordinator {
  /** How many threads compute. */
  readonly threads: number;
  readonly #engine: Engine;
  readonly #host: Channel<HostMethods>;
  readonly #readers = new Map<number, DatasetReader>();
  /** The jobs that have neither ended nor been cancelled. */
  readonly #activeJobIds = new Set<number>();

  /** Instantiates the engine and, for more than one thread, has the host start a pool. */
  static async start({ module, threads, budget }: EngineInitMessage, host: Channel<HostMethods>) {
    initSync({ module, memory: reserveMemory() });
    const hasPool =
      threads > 1 && (await startPool(threads, (message) => host.call("startPool", message)));
    return new Coordinator(hasPool ? threads : 1, budget, host);
  }

  private constructor(threads: number, budget: number, host: Channel<HostMethods>) {
    this.threads = threads;
    this.#engine = new Engine(threads, budget);
    this.#host = host;
  }

  openDataset(dataset: number, inputs: SerializedInput[], options: ReadOptions): void {
    this.#readers.set(
      dataset,
      new DatasetReader(this.#engine, this.#host, { id: dataset, inputs, options }),
    );
  }

  closeDataset(dataset: number): void {
    this.#readers.get(dataset)?.close();
    this.#readers.delete(dataset);
  }

  /** Executes `request` once the earlier jobs on its datasets have ended. */
  runJob(
    id: number,
    datasets: number[],
    request: JobRequest,
    reportsProgress: boolean,
  ): Promise<Answer[]> {
    const readers = datasets.map((dataset) => this.#getReader(dataset));
    const report = (progress: Progress) => this.#host.notify("reportProgress", id, progress);
    const progress = reportsProgress
      ? new ProgressReporter(
          readers.map(({ input }) => input),
          report,
        )
      : undefined;
    this.#activeJobIds.add(id);
    const answers = Promise.all(readers.map((reader) => reader.idle))
      .then(() => this.#execute(id, request, progress))
      .finally(() => this.#activeJobIds.delete(id));
    const ended = answers.then(ignore, ignore);
    for (const reader of readers) reader.idle = ended;
    return answers;
  }

  cancelJob(id: number): void {
    this.#activeJobIds.delete(id);
  }

  getMemoryUse(): MemoryUse {
    return this.#engine.memory();
  }

  /** Runs `request`, and runs it again after loading each asset that it turns out to need. */
  async #execute(id: number, request: JobRequest, progress?: ProgressReporter): Promise<Answer[]> {
    for (;;) {
      try {
        return await this.#stepUntilDone(id, request, progress);
      } catch (error) {
        const name = MISSING_ASSET.exec(getErrorMessage(error))?.[1];
        if (!name) throw error;
        this.#engine.registerAsset(name, await this.#host.call("readAsset", name));
      }
    }
  }

  async #stepUntilDone(id: number, request: JobRequest, progress?: ProgressReporter) {
    const timeSlicer = new TimeSlicer();
    const job = this.#engine.start(request);
    try {
      while (this.#activeJobIds.has(id)) {
        const step: JobStep = job.step();
        progress?.update(step);
        if (step.kind === "done") return step.answers;
        // The engine expects this input even if the job is cancelled in the meantime.
        if (step.kind === "read")
          await this.#getReader(step.dataset).pushNext(getRestartPosition(step));
        if (timeSlicer.isDue()) await timeSlicer.yieldNow();
      }
      throw new StarfoldError("cancelled", "The job was cancelled.");
    } catch (error) {
      // Reported now, because after a trap `free` may wait for a lock that is never released.
      if (!asStarfoldError(error)) this.#host.notify("reportCrash", getErrorMessage(error));
      throw error;
    } finally {
      job.free();
    }
  }

  #getReader(dataset: number): DatasetReader {
    const reader = this.#readers.get(dataset);
    if (!reader) throw closedError();
    return reader;
  }
}

function getRestartPosition(step: Extract<JobStep, { kind: "read" }>) {
  const { restartAt: member, restartOffset: offset = 0 } = step;
  return member === undefined ? undefined : { member, offset };
}

function ignore(): void {}
