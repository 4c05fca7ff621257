// The calls between the caller's thread and the workers.
import type { Answer, JobRequest, ReadOptions } from "../generated/types.ts";
import type { InputDescriptor } from "../io/types.ts";

/** The progress of a call. */
export interface Progress {
  /** The bytes of input read so far, as they are stored: compressed ones count as compressed. */
  bytes: number;
  /** The size of the input, where it is known. */
  totalBytes?: number;
  /** The records read so far. */
  records: number;
  /** From 0 to 1, where it can be known. It restarts if a large input needs another pass. */
  fraction?: number;
}

/** The bytes that the engine has allocated. */
export interface MemoryUse {
  /** Currently. */
  used: number;
  /** The maximum since the engine started. */
  peak: number;
}

/** An {@link InputDescriptor} that can be sent to a worker. A stream stays on the caller's thread. */
export type SerializedInput =
  | Exclude<InputDescriptor, { kind: "stream" }>
  | { kind: "stream"; name: string; size?: number; isSeekable?: boolean };

/** A part of a stream. `chunk` is absent at the end, and `size` is that of the whole stream. */
export interface StreamChunk {
  chunk?: Uint8Array;
  size?: number;
}

/** What a thread needs to join the pool. */
export interface PoolInitMessage {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  /** The address of the channel from which the thread receives its rayon worker. */
  receiver: number;
}

/** What the coordinator needs to start the engine. */
export interface EngineInitMessage {
  module: WebAssembly.Module;
  threads: number;
  /** In bytes. The engine lowers it to what its memory can hold. */
  budget: number;
}

/** The methods of a worker. The first call makes it the coordinator or a pool thread. */
export interface WorkerMethods {
  /** Returns the number of threads that were started. */
  startEngine(message: EngineInitMessage): Promise<number>;
  joinPool(message: PoolInitMessage): void;
  openDataset(datasetId: number, inputs: SerializedInput[], options: ReadOptions): void;
  closeDataset(datasetId: number): void;
  runJob(
    jobId: number,
    datasetIds: number[],
    request: JobRequest,
    reportsProgress: boolean,
  ): Promise<Answer[]>;
  cancelJob(jobId: number): void;
  getMemoryUse(): MemoryUse;
}

/** The methods of the caller's thread. */
export interface HostMethods {
  startPool(message: PoolInitMessage): Promise<void>;
  /** Returns the next chunk of a stream, after reopening it at `offset` if that is set. */
  pull(datasetId: number, inputIndex: number, offset: number | undefined): Promise<StreamChunk>;
  /** The engine has discarded everything that it read from the dataset. */
  resetStreams(datasetId: number): void;
  readAsset(name: string): Promise<Uint8Array>;
  locateAsset(name: string): string;
  reportProgress(jobId: number, progress: Progress): void;
  /** The worker holds the Web Lock `name` until it exits. */
  watchLock(name: string): void;
  /** A thread has trapped or is about to, so the shared memory may be inconsistent. */
  reportCrash(message: string): void;
}
