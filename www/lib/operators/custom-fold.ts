// Folds of user functions. They run on the caller's thread, so the accumulator can be any value.

import { type Computation, foldOnHost } from "../execution/computation.ts";
import type { Source } from "../execution/source.ts";
import { mapToTuples } from "../execution/udf.ts";
import { it } from "../expr/builders.ts";
import { Expr } from "../expr/expr.ts";
import type { Getter } from "../expr/operand.ts";
import {
  invalidArgumentError,
  invalidValueError,
  requireSyncFunction,
} from "../validation/arguments.ts";
import { anyValue, validateOptions } from "../validation/validators.ts";
import { type KeyedRecord, KeyMap } from "./host-keys.ts";
import { sortKeyedRecords } from "./sort.ts";

/** A fold of records of type `T` into an `A`. */
export interface Fold<T, A> {
  /**
   * The initial accumulator of each batch, so it must be an identity, like 0 for a sum. An object is
   * copied each time, and a function is called. Without it, the first record is used.
   */
  initial?: A | (() => A);
  /** Adds a record to a total. */
  binop: (total: A, record: T) => A;
  /** Merges the totals of two batches, the earlier one first. */
  combine: (earlier: A, later: A) => A;
}

/** `[key, total]` for each key, in the keys' order. */
export function foldGroups(
  source: Source,
  key: Getter,
  fold: Fold<unknown, unknown>,
): Computation<[unknown, unknown][]> {
  const { binop, combine, startPartial } = parseFold(fold);
  // A function key is evaluated here. An expression key arrives from the engine as `[key, record]`.
  const isKeyInTuple = key instanceof Expr;
  return foldOnHost(isKeyInTuple ? mapToTuples(source, [key, it]) : source, (options) => {
    const groups = new KeyMap<{ total: unknown; partial: unknown; isInBatch: boolean }>();
    const createGroup = () => ({ total: UNSET, partial: UNSET, isInBatch: false });
    function add(batch: unknown[]) {
      const batchGroups = [];
      for (const row of batch) {
        const record = isKeyInTuple ? (row as unknown[])[1] : row;
        const group = groups.getOrInsert(
          isKeyInTuple ? (row as unknown[])[0] : key(row),
          createGroup,
        );
        if (!group.isInBatch) batchGroups.push(group);
        group.partial = group.isInBatch ? binop(group.partial, record) : startPartial(record);
        group.isInBatch = true;
      }
      for (const group of batchGroups) {
        group.total = group.total === UNSET ? group.partial : combine(group.total, group.partial);
        group.isInBatch = false;
      }
    }
    const getTotals = () => groups.entries.map(([key, { total }]): KeyedRecord => [key, total]);
    return { add, finish: () => sortKeyedRecords(source, getTotals(), options) };
  });
}

/** The total of all records; of none, `initial`, or else null. */
export function foldAll(source: Source, fold: Fold<unknown, unknown>): Computation<unknown> {
  return foldGroups(source, () => null, fold).map(([all]) =>
    all ? all[1] : (createInitial(fold.initial) ?? null),
  );
}

const UNSET: unknown = Symbol("no total yet");

function parseFold(fold: Fold<unknown, unknown>) {
  if (typeof fold !== "object")
    throw invalidValueError("A fold", "{ initial, binop, combine }", fold);
  validateOptions("fold", fold, { initial: anyValue, binop: anyValue, combine: anyValue });
  if (fold.combine === undefined) {
    const reason = "binop adds a record to a total, and combine merges two totals";
    throw invalidArgumentError(`A fold needs combine as well as binop: ${reason}.`);
  }
  const binop = requireSyncFunction("binop", fold.binop);
  const startPartial = (record: unknown) =>
    fold.initial === undefined ? record : binop(createInitial(fold.initial), record);
  return { binop, combine: requireSyncFunction("combine", fold.combine), startPartial };
}

function createInitial(initial: unknown): unknown {
  if (typeof initial === "function") return initial();
  return typeof initial === "object" ? structuredClone(initial) : initial;
}
