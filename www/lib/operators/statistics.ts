// Operators that reduce all records to one result.

import {
  Computation,
  createQuery,
  deferComputation,
  foldOnHost,
} from "../execution/computation.ts";
import { isHostSource, type Source } from "../execution/source.ts";
import { toExprNodes } from "../execution/udf.ts";
import { col, it } from "../expr/builders.ts";
import { type Operand, toGetter } from "../expr/operand.ts";
import { Reducer, type Spread } from "../expr/reducers.ts";
import type { Expr as Node, ReducerNode, Schema, Summary } from "../generated/types.ts";
import { decodeBatch, setField } from "../json.ts";
import { invalidValueError, isPlainObject } from "../validation/arguments.ts";

export function count(source: Source): Computation<number> {
  if (!isHostSource(source)) return createQuery(source, "count", null);
  function createSink() {
    let total = 0;
    const add = (batch: unknown[]) => {
      total += batch.length;
    };
    return { add, finish: () => total };
  }
  return foldOnHost(source, createSink, { count: null });
}

/** Reads no further than the first record. */
export function hasRecords(source: Source): Computation<boolean> {
  if (!isHostSource(source)) {
    const from = { branch: 0, partition: 0 };
    const first = createQuery(source, "page", { from, skip: 0, limit: 1, notation: "list" });
    return first.map((page) => page.parts.some(({ count }) => count > 0));
  }
  return foldOnHost(source, () => {
    let found = false;
    const add = (batch: unknown[]) => {
      found = batch.length > 0;
      return found;
    };
    return { add, finish: () => found };
  });
}

export function aggregate(source: Source, reducerSpec: unknown): Computation<unknown> {
  const { reducers, assembleResult } = parseReducers(reducerSpec);
  const getters = reducers.map(({ of }) => of);
  const [records, nodes] = toExprNodes(source, getters);
  const results = toReducerNodes(reducers, nodes).map((reducer) =>
    createQuery(records, "reduce", reducer).map((batch) => () => decodeBatch(batch)[0]),
  );
  return Computation.all(results).map((columns) => assembleResult(columns, 0));
}

type ColumnReader = (group: number) => unknown;

/**
 * Flattens one reducer or an object of reducers. `assembleResult` restores that shape for a group.
 */
export function parseReducers(reducerSpec: unknown) {
  const isNamed = isPlainObject(reducerSpec);
  const reducers = isNamed ? Object.values(reducerSpec) : [reducerSpec];
  if (!reducers.every((reducer) => reducer instanceof Reducer)) {
    const invalid = reducers.find((reducer) => !(reducer instanceof Reducer));
    throw invalidValueError(
      "A reducer",
      "the result of a reducer function such as count() or mean()",
      invalid,
    );
  }
  const names = isNamed ? Object.keys(reducerSpec) : [];
  function assembleResult(columns: ColumnReader[], group: number): unknown {
    if (!isNamed) return columns[0]?.(group);
    const results = {};
    for (let index = 0; index < names.length; index++) {
      setField(results, names[index] as string, columns[index]?.(group));
    }
    return results;
  }
  return { reducers: reducers as Reducer[], names: isNamed ? names : undefined, assembleResult };
}

export function toReducerNodes(reducers: Reducer[], nodes: Node[]): ReducerNode[] {
  return reducers.map(({ method, parameter }, index) => ({
    method,
    parameter,
    of: nodes[index] as Node,
  }));
}

/** One summary of an operand, or one for each of a list of fields or an object of operands. */
export function describe(source: Source, operand: unknown): Computation<unknown> {
  if (operand === undefined) {
    return deferComputation(async (options) => {
      const schema = await createQuery(source, "schema", null).compute(options);
      const areScalars = schema.count > 0 && schema.types.object === 0;
      return describe(source, areScalars ? it : findNumericFields(schema)).compute(options);
    });
  }
  if (Array.isArray(operand)) {
    return describe(source, Object.fromEntries(operand.map((path) => [path, col(path)])));
  }
  const isNamed = isPlainObject(operand);
  const operands = isNamed ? Object.values(operand) : [operand];
  const getters = operands.map((item) => toGetter("The argument of describe", item));
  const all = Computation.all(createSummaries(...toExprNodes(source, getters)));
  if (!isNamed) return all.map(([summary]) => summary);
  return all.map((all) =>
    Object.fromEntries(Object.keys(operand).map((name, index) => [name, all[index]])),
  );
}

export function createSummaries(source: Source, nodes: Node[]): Computation<Summary>[] {
  return nodes.map((node) => createQuery(source, "describe", node));
}

/** The fields in which most values are numbers. */
export function findNumericFields({ fields }: Schema): string[] {
  const isNumeric = ({ count, types }: Schema) =>
    2 * (types.integer + types.float + types.bigint) > count - types.null;
  return fields.filter(isNumeric).map(({ name }) => name);
}

/** The arguments of `std` and `var`, whose operand is optional. */
export function parseVarianceArguments<T>([first, second]: unknown[]): [Operand<T>?, Spread?] {
  return isPlainObject(first) ? [undefined, first] : [first as Operand<T>, second as Spread];
}
