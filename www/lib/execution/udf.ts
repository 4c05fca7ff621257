// Runs user-defined functions (UDFs) over batches of records on the caller's thread.

import { it } from "../expr/builders.ts";
import { call, Expr } from "../expr/expr.ts";
import type { Getter } from "../expr/operand.ts";
import type { Expr as Node } from "../generated/types.ts";
import { isPlainObject } from "../validation/arguments.ts";
import { Computation, foldOnHost } from "./computation.ts";
import {
  type ComputeOptions,
  createHostSource,
  type HostSource,
  type Lineage,
  type Source,
  withStep,
} from "./source.ts";
import { readBatches, readBatchesWithValues } from "./stream.ts";

/**
 * Large enough to amortize the overhead of a batch, and small enough to keep the page responsive.
 */
export const BATCH_RECORDS = 8192;

const lazyResults = new WeakMap<Source, Computation<unknown[]>>();

/** Applies `transform` to each batch. Lazy results in `args` are computed first. */
export function mapBatches(
  source: Source,
  transform: (batch: unknown[], args: unknown[]) => unknown[] | Promise<unknown[]>,
  args: unknown[] = [],
): HostSource {
  return createHostSource(source, async function* (options) {
    const resolvedArgs = await resolveLazyArguments(args, options);
    for await (const batch of readBatches(source, options))
      yield await transform(batch, resolvedArgs);
  });
}

/** Computes the lazy results in `args`, including those in an object of keyword arguments. */
async function resolveLazyArguments(args: unknown[], options: ComputeOptions): Promise<unknown[]> {
  const isLazy = (value: unknown) => value instanceof Computation;
  const lazy = args.map((arg) => (isPlainObject(arg) ? Object.values(arg) : [arg]).filter(isLazy));
  const computed = await Computation.all(lazy.flat()).compute(options);
  const resolve = (value: unknown) => (isLazy(value) ? computed.shift() : value);
  return args.map((arg, index) =>
    isPlainObject(arg) && lazy[index]?.length
      ? Object.fromEntries(Object.entries(arg).map(([name, value]) => [name, resolve(value)]))
      : resolve(arg),
  );
}

/** Maps each record to the list of the getters' values. Expressions run first, in the engine. */
export function mapToTuples(source: Source, getters: readonly Getter[]): Source {
  const exprs = getters.filter((getter) => getter instanceof Expr && getter !== it);
  const toTuple = (record: unknown, values?: unknown) =>
    getters.map((getter) => {
      if (!(getter instanceof Expr)) return getter(record);
      return getter === it ? record : (values as unknown[])[exprs.indexOf(getter)];
    });
  if (exprs.length === 0) return mapBatches(source, (batch) => batch.map(toTuple));
  const listNode = call("list", exprs).node;
  if (exprs.length === getters.length) return withStep(source, { map: listNode });
  return createHostSource(source, async function* (options) {
    for await (const { records, values } of readBatchesWithValues(source, listNode, options)) {
      yield records.map((record, index) => toTuple(record, values[index]));
    }
  });
}

/** The getters as expressions. If any is a function, they index into a source of tuples. */
export function toExprNodes(source: Source, getters: readonly Getter[]): [Source, Node[]] {
  if (getters.every((getter) => getter instanceof Expr)) {
    return [source, getters.map(({ node }) => node)];
  }
  const nonConstant = getters.filter((getter) => !isConstant(getter));
  const toTupleNode = (getter: Getter) =>
    (isConstant(getter) ? getter : it.at(nonConstant.indexOf(getter))).node;
  return [mapToTuples(source, nonConstant), getters.map(toTupleNode)];
}

function isConstant(getter: Getter): getter is Expr {
  return getter instanceof Expr && typeof getter.node === "object" && "literal" in getter.node;
}

/** A source over a lazy list. `collectRecords` returns `result` itself, so it can share a pass. */
export function createResultSource(parent: Lineage, result: Computation<unknown[]>): HostSource {
  const source = createHostSource(parent, async function* (options) {
    yield* splitIntoBatches(await result.compute(options));
  });
  lazyResults.set(source, result);
  return source;
}

/** A source of `records`, which the caller must not mutate. */
export function createArraySource(
  engine: Lineage["engine"],
  records: readonly unknown[],
): HostSource {
  return createHostSource({ datasets: [], engine, roles: {} }, async function* () {
    yield* splitIntoBatches(records);
  });
}

export function* splitIntoBatches<T>(records: readonly T[], size = BATCH_RECORDS): Generator<T[]> {
  for (let index = 0; index < records.length; index += size)
    yield records.slice(index, index + size);
}

export function collectRecords(source: Source): Computation<unknown[]> {
  const createSink = () => {
    const records: unknown[] = [];
    const add = (batch: unknown[]) => {
      for (const record of batch) records.push(record);
    };
    return { add, finish: () => records };
  };
  return lazyResults.get(source) ?? foldOnHost(source, createSink);
}
