// Operators that aggregate and rank groups. Each returns records, so that more steps can follow.
import { type Computation, createQuery } from "../execution/computation.ts";
import type { Source } from "../execution/source.ts";
import { createResultSource, toExprNodes } from "../execution/udf.ts";
import { it } from "../expr/builders.ts";
import { Expr } from "../expr/expr.ts";
import type { Getter } from "../expr/operand.ts";
import { count } from "../expr/reducers.ts";
import type { Expr as Node, TopGroups } from "../generated/types.ts";
import { createSeriesReader, decodeBatch } from "../json.ts";
import { nonNegativeInteger } from "../validation/validators.ts";
import { type Fold, foldGroups } from "./custom-fold.ts";
import { findTopRecords, MAX_LIMIT } from "./sort.ts";
import { parseReducers, toReducerNodes } from "./statistics.ts";

/** A `foldby` into which a later `topk` can be pushed down. */
interface Grouping {
  /** The path of each reducer's result in a `[key, result]` pair. */
  paths: string[];
  createPairs(top: TopGroups | null): Computation<unknown[]>;
}

const groupings = new WeakMap<Source, Grouping>();

export function foldby(source: Source, key: Getter, reducerSpec: unknown): Source {
  if (typeof reducerSpec === "function" || typeof Object(reducerSpec).binop === "function") {
    return createResultSource(
      source,
      foldGroups(source, key, reducerSpec as Fold<unknown, unknown>),
    );
  }
  const grouping = createGrouping(source, key, reducerSpec);
  const groups = createResultSource(source, grouping.createPairs(null));
  groupings.set(groups, grouping);
  return groups;
}

function createGrouping(source: Source, key: Getter, reducerSpec: unknown): Grouping {
  const { reducers, names, assembleResult } = parseReducers(reducerSpec);
  const getters = [key, ...reducers.map(({ of }) => of)];
  const [records, [keyNode, ...nodes]] = toExprNodes(source, getters);
  const parameters = { key: keyNode as Node, reducers: toReducerNodes(reducers, nodes) };
  const createPairs = (top: TopGroups | null) =>
    createQuery(records, "foldby", { ...parameters, top }).map((groups) => {
      const columns = groups.columns.map(createSeriesReader);
      return decodeBatch(groups.keys).map((key, group) => [key, assembleResult(columns, group)]);
    });
  return { paths: names?.map((name) => `1.${name}`) ?? ["1"], createPairs };
}

export function frequencies(source: Source, sort: boolean): Source {
  const counts = foldby(source, it, count());
  return sort ? topk(counts, MAX_LIMIT, it.at(1)) : counts;
}

export function topk(source: Source, count: number, key: Getter): Source {
  nonNegativeInteger("k", count);
  const k = Math.min(count, MAX_LIMIT);
  const pushedDown = key instanceof Expr && findTopGroups(source, k, key.node);
  return createResultSource(source, pushedDown || findTopRecords(source, k, key));
}

/** Undefined unless `source` is a `foldby` and `key` is one of its reducers, or its negation. */
function findTopGroups(source: Source, k: number, key: Node): Computation<unknown[]> | undefined {
  const grouping = groupings.get(source);
  const negated = typeof key === "object" && "call" in key && key.call[0].name === "neg";
  const reducer = grouping?.paths.indexOf(toPath(negated ? key.call[1][0] : key) ?? "") ?? -1;
  return reducer < 0 ? undefined : grouping?.createPairs({ k, reducer, negated });
}

/** The path that `node` reads, if it does nothing else. */
function toPath(node: Node | undefined): string | undefined {
  if (typeof node !== "object" || !("get" in node)) return undefined;
  const [parent, path] = node.get;
  const prefix = parent === "record" ? "" : toPath(parent)?.concat(".");
  return prefix?.concat(path);
}
