// Operators that transform each record independently.

import { StarfoldError } from "../error.ts";
import {
  createHostSource,
  isHostSource,
  type Source,
  withPlan,
  withStep,
} from "../execution/source.ts";
import { readBatches } from "../execution/stream.ts";
import { mapBatches, mapToTuples } from "../execution/udf.ts";
import { col, it, requireFieldName } from "../expr/builders.ts";
import { containsExpr, Expr, toFieldNodes, toNode } from "../expr/expr.ts";
import { type Getter, toGetter } from "../expr/operand.ts";
import type { Expr as Node } from "../generated/types.ts";
import { isMissing, setField } from "../json.ts";
import {
  invalidArgumentError,
  invalidValueError,
  isPlainObject,
  requireSyncFunction,
} from "../validation/arguments.ts";
import {
  boolean,
  nonNegativeInteger,
  numberBetween,
  validateOptions,
} from "../validation/validators.ts";
import { isEngineKey, KeyMap } from "./host-keys.ts";

type RecordFunction = (record: unknown, ...args: unknown[]) => unknown;

export function map(source: Source, operand: unknown, args: unknown[] = []): Source {
  const fn = toGetterWithArguments("The argument of map", operand, args);
  if (fn instanceof Expr) return withStep(source, { map: fn.node });
  return mapBatches(source, (batch, args) => batch.map(bindArguments(fn, args)), args);
}

export function mapPartitions(source: Source, fn: unknown, args: unknown[]): Source {
  if (typeof fn !== "function")
    throw invalidValueError("The argument of mapPartitions", "a function", fn);
  async function transform(batch: unknown[], args: unknown[]) {
    const records = await (fn as RecordFunction)(batch, ...args);
    if (isIterable(records)) return [...records];
    throw invalidValueError("The result of mapPartitions' function", "a list", records);
  }
  return mapBatches(source, transform, args);
}

/** The records for which `predicate` is true, or, if `expected` is false, all the others. */
export function filter(
  source: Source,
  predicate: unknown,
  args: unknown[],
  expected: boolean,
): Source {
  const fn = toGetterWithArguments("A filter", predicate, args);
  if (fn instanceof Expr) {
    return withStep(source, { filter: (expected ? fn : fn.fillNull(false).not()).node });
  }
  function filterBatch(batch: unknown[], args: unknown[]) {
    const evaluate = bindArguments(fn as RecordFunction, args);
    return batch.filter((record) => toPredicateResult(evaluate(record)) === expected);
  }
  return mapBatches(source, filterBatch, args);
}

/** An expression or a promise is truthy, so it would silently keep every record. */
function toPredicateResult(result: unknown): boolean {
  if (typeof result !== "object" || result === null) return Boolean(result);
  if (result instanceof Expr)
    throw invalidArgumentError(
      "Give filter the expression itself, not a function that returns it.",
    );
  if (typeof (result as Promise<unknown>).then !== "function") return true;
  throw invalidArgumentError(
    "A filter returned a promise. To await within a pipeline, use mapPartitions.",
  );
}

function toGetterWithArguments(
  name: string,
  operand: unknown,
  args: unknown[],
): Expr | RecordFunction {
  const getter = toGetter(name, operand);
  if (!(getter instanceof Expr) || args.length === 0) return getter;
  throw invalidArgumentError(
    "Only a function takes extra arguments. Combine expressions with and() or list().",
  );
}

function bindArguments(fn: RecordFunction, args: unknown[]): (record: unknown) => unknown {
  return args.length === 0 ? (record) => fn(record) : (record) => fn(record, ...args);
}

export function pluck(source: Source, path: unknown, fallback: unknown): Source {
  const withFallback = (path: unknown): unknown => {
    if (Array.isArray(path)) return path.map(withFallback);
    const getter = toGetter("The argument of pluck", path);
    if (fallback === undefined) return getter;
    if (getter instanceof Expr) return getter.fillNull(fallback as null);
    return (record: unknown) => getter(record) ?? fallback;
  };
  return map(source, withFallback(path));
}

/** The options of `bag.flatten(field)`. */
export interface FlattenOptions {
  /** Keeps a record whose list is empty or missing, with null in its place. */
  keepEmpty?: boolean;
  /** Gives each key of an object element its own field, named `field.key`. */
  expand?: boolean;
}

export function flatten(source: Source, field?: string, options: FlattenOptions = {}): Source {
  validateOptions(
    "flatten",
    options,
    field === undefined ? {} : { keepEmpty: boolean, expand: boolean },
  );
  if (field !== undefined) {
    const { keepEmpty = false, expand = false } = options;
    return withStep(source, { explode: { field: requireFieldName(field), keepEmpty, expand } });
  }
  // A function may return any iterable, of values that JSON cannot represent.
  if (!isHostSource(source)) return withStep(source, "flatten");
  return createHostSource(source, async function* (options) {
    let [hasLists, hasOthers] = [false, false];
    for await (const batch of readBatches(source, options)) {
      const present = batch.filter((record) => !isMissing(record));
      hasLists ||= present.some(isIterable);
      hasOthers ||= present.length > 0;
      yield present.flatMap((record) => (isIterable(record) ? [...record] : [record]));
    }
    if (hasOthers && !hasLists) {
      throw new StarfoldError("wrong-type", "flatten requires lists, but no record is a list.");
    }
  });
}

function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.iterator in value;
}

export function derive(source: Source, fields: object): Source {
  if (!isPlainObject(fields))
    throw invalidValueError("The argument of derive", "an object", fields);
  if (!Object.values(fields).some((field) => typeof field === "function")) {
    return withStep(source, { map: { derive: ["record", toFieldNodes(fields)] } });
  }
  return assignFields(source, fields, copyFields);
}

/** A copy of the fields that the engine would find in `record`. */
function copyFields(record: unknown): Record<string, unknown> {
  if (record instanceof Map) return Object.fromEntries(record);
  return typeof record === "object" && !isIterable(record) ? { ...record } : {};
}

export function select(source: Source, choices: unknown[]): Source {
  const entries = choices.flat().flatMap((choice): [string, unknown][] => {
    if (isPlainObject(choice)) return Object.entries(choice);
    return [[requireFieldName(choice), col(choice as string)]];
  });
  if (entries.some(([, field]) => typeof field === "function")) {
    return assignFields(source, Object.fromEntries(entries), () => ({}));
  }
  // A Map, because an object would reorder integer keys.
  const nodes = [...new Map(entries)].map(([name, field]): [string, Node] => [name, toNode(field)]);
  return map(source, new Expr({ object: nodes }));
}

/**
 * Assigns `fields`, some of which are functions, to the result of `createRecord` for each record.
 */
function assignFields(
  source: Source,
  fields: object,
  createRecord: (record: unknown) => Record<string, unknown>,
) {
  const names = Object.keys(fields);
  const getters = Object.entries(fields).map(([name, field]): Getter => {
    if (typeof field === "function")
      return requireSyncFunction(`The field ${name}`, field as Getter);
    return containsExpr(field) ? new Expr(toNode(field)) : () => structuredClone(field);
  });
  function assignValues(values: unknown[]) {
    const record = createRecord(values[names.length]);
    for (const [index, name] of names.entries()) setField(record, name, values[index]);
    return record;
  }
  return mapBatches(mapToTuples(source, [...getters, it]), (rows) =>
    (rows as unknown[][]).map(assignValues),
  );
}

export function drop(source: Source, names: unknown[]): Source {
  return map(source, new Expr({ drop: ["record", names.flat().map(requireFieldName)] }));
}

export function rename(source: Source, names: object): Source {
  if (!isPlainObject(names)) throw invalidValueError("The argument of rename", "an object", names);
  const pairs = Object.entries(names).map(([old, name]): [string, string] => [
    old,
    requireFieldName(name),
  ]);
  if (new Set(Object.values(names)).size < pairs.length) {
    throw invalidArgumentError("rename gives two fields the same name.");
  }
  return map(source, new Expr({ rename: ["record", pairs] }));
}

export function distinct(source: Source, key: unknown, spare: unknown): Source {
  const keyGetter = toGetter("distinct's key", key);
  const isExempt = spare === undefined ? undefined : toGetter("spare", spare);
  if (isEngineKey(source, keyGetter) && typeof isExempt !== "function") {
    const distinct: [Node, Node | null] = [keyGetter.node, isExempt?.node ?? null];
    return withPlan(source, (plan) => ({ choose: [plan, { distinct }] }));
  }
  const tuples = mapToTuples(source, [it, keyGetter, isExempt ?? (() => false)]);
  return createHostSource(source, async function* (options) {
    const seen = new KeyMap<void>();
    const isKept = ([, key, isExempt]: unknown[]) => {
      const keyCount = seen.entries.length;
      seen.getOrInsert(key, () => {});
      return seen.entries.length > keyCount || isExempt;
    };
    for await (const rows of readBatches(tuples, options)) {
      yield (rows as unknown[][]).filter(isKept).map(([record]) => record);
    }
  });
}

export function randomSample(source: Source, probability: number, seed: number): Source {
  numberBetween(0, 1)("probability", probability);
  nonNegativeInteger("seed", seed);
  const sample: [number, number] = [probability, seed];
  return withPlan(source, (plan) => ({ choose: [plan, { sample }] }));
}
