// Lazy results, and computing several of them in one pass.

import type { Query } from "../generated/types.ts";
import { invalidArgumentError } from "../validation/arguments.ts";
import {
  Connection,
  type QueryName,
  type QueryParameters,
  type QueryResult,
} from "./connection.ts";
import {
  type ComputeOptions,
  type EngineSource,
  type Source,
  type Step,
  toEngineSource,
} from "./source.ts";
import { readBatches } from "./stream.ts";

/** A fold on the caller's thread. */
export interface Sink<T> {
  /** Consumes the next batch, and may be async. Returning true stops the scan for this sink. */
  add(batch: unknown[]): unknown;
  finish(): T | Promise<T>;
}

interface QueryTask {
  source: EngineSource;
  query: Query;
}

interface SinkTask {
  source: Source;
  createSink(options: ComputeOptions): Sink<unknown>;
  /** Used in place of the sink if another task materializes the source anyway, to save a pass. */
  equivalentQuery?: QueryTask;
}

interface DeferredTask {
  run(options: ComputeOptions): Promise<unknown>;
}

type Task = QueryTask | SinkTask | DeferredTask;

/** A lazy result. It is evaluated each time it is computed or awaited. */
export class Computation<T> implements PromiseLike<T> {
  readonly #tasks: readonly Task[];
  readonly #finish: (results: unknown[]) => T;

  /** Several results as one. Those that read the same records share a pass. */
  static all<V>(parts: readonly Computation<V>[]): Computation<V[]> {
    const tasks = parts.flatMap((part) => part.#tasks);
    return new Computation(tasks, (results) =>
      parts.map((part) => part.#finish(results.splice(0, part.#tasks.length))),
    );
  }

  /** Internal: use the methods of a bag. */
  constructor(tasks: readonly Task[], finish = (results: unknown[]) => results[0] as T) {
    this.#tasks = tasks;
    this.#finish = finish;
  }

  /** Evaluates the result. */
  async compute(options: ComputeOptions = {}): Promise<T> {
    return this.#finish(await runTasks(this.#tasks, options));
  }

  /** Lazily transforms the result with `fn`. */
  map<U>(fn: (result: T) => U): Computation<U> {
    return new Computation(this.#tasks, (results) => fn(this.#finish(results)));
  }

  /** Awaiting is `compute()` without options. */
  // biome-ignore lint/suspicious/noThenProperty: a forgotten compute() still gives the result.
  then<A = T, B = never>(
    onFulfilled?: ((result: T) => A | PromiseLike<A>) | null,
    onRejected?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    return this.compute().then(onFulfilled, onRejected);
  }

  /** Throws for `bag.count() > 0`, which would otherwise always be false. */
  [Symbol.toPrimitive](): never {
    throw invalidArgumentError("This result is lazy: await it, or call compute().");
  }
}

/** The lazy result of the engine query `name` on the source's records. */
export function createQuery<N extends QueryName>(
  source: Source,
  name: N,
  parameters: QueryParameters<N>,
): Computation<QueryResult<N>> {
  const query = { [name]: parameters } as unknown as Query;
  return new Computation([{ source: toEngineSource(source), query }]);
}

/** Folds the source's records into a new sink on the caller's thread. */
export function foldOnHost<T>(
  source: Source,
  createSink: (options: ComputeOptions) => Sink<T>,
  equivalentQuery?: Query,
): Computation<T> {
  const queryTask = equivalentQuery && { source: toEngineSource(source), query: equivalentQuery };
  return new Computation([{ source, createSink, equivalentQuery: queryTask }]);
}

/** A result that shares no pass, because each of its passes depends on the previous one. */
export function deferComputation<T>(run: (options: ComputeOptions) => Promise<T>): Computation<T> {
  return new Computation([{ run }]);
}

async function runTasks(
  requestedTasks: readonly Task[],
  options: ComputeOptions,
): Promise<unknown[]> {
  const queriedBases = new Set(requestedTasks.map((task) => "query" in task && task.source.base));
  const tasks = requestedTasks.map((task) =>
    "createSink" in task &&
    task.equivalentQuery &&
    queriedBases.has(task.equivalentQuery.source.base)
      ? task.equivalentQuery
      : task,
  );
  const passes = new Map<unknown, Task[]>();
  for (const task of new Set(tasks)) {
    const key = "run" in task ? task : "query" in task ? task.source.base : task.source;
    passes.set(key, [...(passes.get(key) ?? []), task]);
  }
  const results = new Map<Task, unknown>();
  for (const pass of passes.values()) {
    const passResults = await runPass(pass as [Task], options);
    for (const [index, task] of pass.entries()) results.set(task, passResults[index]);
  }
  return tasks.map((task) => results.get(task));
}

async function runPass(tasks: [Task], options: ComputeOptions): Promise<unknown[]> {
  if ("run" in tasks[0]) return [await tasks[0].run(options)];
  if ("query" in tasks[0]) return runQueryTasks(tasks as [QueryTask], options);
  return runSinkTasks(tasks as [SinkTask], options);
}

/** Runs the tasks' common prefix of steps once, then each task's remaining steps. */
async function runQueryTasks(tasks: [QueryTask], options: ComputeOptions): Promise<unknown[]> {
  const { source } = tasks[0];
  const isDivergent = (step: Step, index: number) =>
    tasks.some((task) => task.source.steps[index] !== step);
  const forkIndex = source.steps.findIndex(isDivergent);
  const steps = forkIndex < 0 ? source.steps : source.steps.slice(0, forkIndex);
  const queries = tasks.map(({ source, query }): Query => {
    const ownSteps = source.steps.slice(steps.length);
    return ownSteps.length > 0 ? { after: [ownSteps, query] } : query;
  });
  const connection = await Connection.open({ ...source, steps }, options, queries);
  try {
    return await connection.runQueries(queries, options);
  } finally {
    await connection.close();
  }
}

async function runSinkTasks(tasks: [SinkTask], options: ComputeOptions): Promise<unknown[]> {
  const sinks = tasks.map((task) => task.createSink(options));
  let activeSinks = sinks;
  for await (const batch of readBatches(tasks[0].source, options)) {
    const isDone = await Promise.all(activeSinks.map(async (sink) => sink.add(batch)));
    activeSinks = activeSinks.filter((_, index) => isDone[index] !== true);
    if (activeSinks.length === 0) break;
  }
  return Promise.all(sinks.map(async (sink) => sink.finish()));
}
