// The source of a bag's records. Expression steps extend an engine plan. A user function reads the
// records in batches on the caller's thread (the host), and a later expression materializes them.

import type { Plan, ReadOptions, Steps, Stray } from "../generated/types.ts";
import type { Dataset, EngineOptions, RunOptions } from "../runtime/index.ts";
import { anyValue, callback, nullable, type Validators } from "../validation/validators.ts";

export type Step = Steps[number];

/** Progress reporting and cancellation for a computation. */
export interface ComputeOptions extends RunOptions {
  /** Called for values that failed a type coercion and counted as missing: `n/a` among numbers. */
  onStray?: (stray: Stray) => void;
}

export const COMPUTE_OPTIONS: Validators<ComputeOptions> = {
  signal: anyValue,
  onProgress: nullable(callback),
  onStray: nullable(callback),
};

/** The state that derived sources inherit. */
export interface Lineage {
  /** The open datasets that the records are derived from. */
  datasets: readonly Dataset[];
  engine: EngineOptions;
  /** The caller's role options, applied again when host records are materialized. */
  roles: ReadOptions;
}

/** Records produced on the caller's thread. Each call of `batches` yields fresh copies. */
export interface HostSource extends Lineage {
  /** `maxCount` is a hint: the caller reads no more records than that. */
  batches(options: ComputeOptions, maxCount?: number): AsyncIterable<unknown[]>;
  /** The same records as JSON Lines, if the source has them without parsing them. */
  jsonLines?(options: ComputeOptions): AsyncIterable<Uint8Array>;
  /** The same records before a sort. */
  sortInput?: Source;
}

/** Records produced by the engine, from open datasets or from a materialized host source. */
export interface EngineSource extends Lineage {
  hostInput?: HostSource;
  /** The tables of joins. Each is read completely before the plan runs. */
  tables?: readonly HostSource[];
  /** The plan up to `steps`. */
  base(getDatasetId: GetDatasetId): Plan;
  steps: readonly Step[];
}

/** Returns the id of the temporary dataset that holds a host input or a table. */
type GetDatasetId = (input: HostSource) => number;

export type Source = HostSource | EngineSource;

const engineSources = new WeakMap<HostSource, EngineSource>();

export function createDatasetSource(
  dataset: Dataset,
  engine: EngineOptions,
  roles: ReadOptions,
): Source {
  return { datasets: [dataset], engine, roles, base: () => ({ dataset: dataset.id }), steps: [] };
}

export function createHostSource(parent: Lineage, batches: HostSource["batches"]): HostSource {
  return { ...getLineage(parent), batches };
}

/** Memoized for each host source, so that its queries have the same `base` and share a pass. */
export function toEngineSource(source: Source): EngineSource {
  if (!isHostSource(source)) return source;
  const base = (getDatasetId: GetDatasetId) => ({ dataset: getDatasetId(source) });
  const engineSource = engineSources.get(source) ?? {
    ...getLineage(source),
    hostInput: source,
    base,
    steps: [],
  };
  engineSources.set(source, engineSource);
  return engineSource;
}

/** Appends `step` to the source's plan. */
export function withStep(source: Source, step: Step): EngineSource {
  const input = toEngineSource(source);
  return { ...input, steps: [...input.steps, step] };
}

/** Replaces the source's plan with the result of `wrap`. */
export function withPlan(source: Source, wrap: (plan: Plan) => Plan): EngineSource {
  const input = toEngineSource(source);
  return { ...input, base: (getDatasetId) => wrap(buildPlan(input, getDatasetId)), steps: [] };
}

/** `source` if it runs entirely in the engine, otherwise the datasets that it is derived from. */
export function getInputSource(source: Source): Source {
  if (isEngineOnly(source) || source.datasets.length === 0) return source;
  const concat = [...new Set(source.datasets)].map(({ id }) => ({ dataset: id }));
  return { ...getLineage(source), base: () => ({ concat }), steps: [] };
}

/** `source` without a final sort, for results that do not depend on order. It keeps its roles. */
export function withoutSort(source: Source): Source {
  return isHostSource(source) && source.sortInput ? withoutSort(source.sortInput) : source;
}

/** Whether the records come from open datasets without ever leaving the engine. */
export function isEngineOnly(source: Source): source is EngineSource {
  return !isHostSource(source) && !source.hostInput && !source.tables;
}

export function buildPlan(
  { base, steps }: Pick<EngineSource, "base" | "steps">,
  getDatasetId: GetDatasetId = () => 0,
): Plan {
  // biome-ignore lint/suspicious/noThenProperty: `then` is not a function, so this is not a thenable.
  return steps.length > 0 ? { then: [base(getDatasetId), [...steps]] } : base(getDatasetId);
}

export function isHostSource(source: Source): source is HostSource {
  return "batches" in source;
}

export function getLineage({ datasets, engine, roles }: Lineage): Lineage {
  return { datasets, engine, roles };
}
