// The built-in reducers of `foldby` and `aggregate`. All skip missing values.

import type { Method } from "../generated/types.ts";
import type { Value } from "../json.ts";
import { rejectExtraArguments } from "../validation/arguments.ts";
import { nonNegativeInteger, numberBetween, validateOptions } from "../validation/validators.ts";
import { it, lit } from "./builders.ts";
import type { Expr, Maybe } from "./expr.ts";
import { type Getter, type Operand, toGetter } from "./operand.ts";

/** Reduces a group of records of type `T` to one `V`. */
export class Reducer<V = unknown, T = never> {
  /** Never set: it carries the types. */
  declare readonly type?: (record: T) => V;
  readonly method: Method;
  readonly of: Getter;
  readonly parameter: number;

  /** Internal: use `count`, `mean` and the other reducer functions. */
  constructor(method: Method, of: unknown, parameter = 0) {
    this.method = method;
    this.of = toGetter(`The argument of ${method}`, of);
    this.parameter = parameter;
  }
}

/** The type of a reducer's result, or of those of several named ones. */
export type Reduced<R> =
  R extends Reducer<infer V> ? V : { -readonly [K in keyof R]: Reduced<R[K]> };

/** One reducer, or several by name. */
export type Reducers<T> = Reducer<unknown, T> | { readonly [name: string]: Reducer<unknown, T> };

/** The divisor of a variance is the count minus `ddof`, which is 0 by default. */
export interface Spread {
  ddof?: number;
}

type TypedOperand<T, V> =
  Exclude<Operand<T>, Expr | ((record: T) => unknown)> | Expr<V> | ((record: T) => V);

/** The number of records, or of those for which `of` is not missing. */
export function count<T = unknown>(
  of: Operand<T> = lit(true),
  ...extraArgs: []
): Reducer<number, T> {
  rejectExtraArguments("count", extraArgs);
  return new Reducer("count", of);
}

/** The number of distinct values. */
export function countDistinct<T = unknown>(
  of: Operand<T> = it,
  ...extraArgs: []
): Reducer<number, T> {
  rejectExtraArguments("countDistinct", extraArgs);
  return new Reducer("countDistinct", of);
}

/** The sum; 0 of no numbers. */
export function sum<T = unknown>(of: Operand<T> = it, ...extraArgs: []): Reducer<number, T> {
  rejectExtraArguments("sum", extraArgs);
  return new Reducer("sum", of);
}

/** The mean. */
export function mean<T = unknown>(
  of: Operand<T> = it,
  ...extraArgs: []
): Reducer<Maybe<number>, T> {
  rejectExtraArguments("mean", extraArgs);
  return new Reducer("mean", of);
}

/** The variance. */
export function variance<T = unknown>(
  of: Operand<T> = it,
  options: Spread = {},
): Reducer<Maybe<number>, T> {
  return new Reducer("var", of, getDdof(options));
}

/** The standard deviation. */
export function std<T = unknown>(
  of: Operand<T> = it,
  options: Spread = {},
): Reducer<Maybe<number>, T> {
  return new Reducer("std", of, getDdof(options));
}

function getDdof(options: Spread): number {
  validateOptions("std and var", options, { ddof: nonNegativeInteger });
  return options.ddof ?? 0;
}

/** The exact quantile at `q`, from 0 to 1, interpolated as in pandas. */
export function quantile<T = unknown>(of: Operand<T>, q: number): Reducer<Maybe<number>, T> {
  numberBetween(0, 1)("q", q);
  return new Reducer("quantile", of, q);
}

/** The quantile at 0.5. */
export function median<T = unknown>(
  of: Operand<T> = it,
  ...extraArgs: []
): Reducer<Maybe<number>, T> {
  rejectExtraArguments("median", extraArgs);
  return quantile(of, 0.5);
}

/** The minimum. If there are numbers, other types are ignored. */
export function min<T = unknown, V = Value>(
  of?: TypedOperand<T, V>,
  ...extraArgs: []
): Reducer<Maybe<V>, T> {
  rejectExtraArguments("min", extraArgs);
  return new Reducer("min", of ?? it);
}

/** The maximum. If there are numbers, other types are ignored. */
export function max<T = unknown, V = Value>(
  of?: TypedOperand<T, V>,
  ...extraArgs: []
): Reducer<Maybe<V>, T> {
  rejectExtraArguments("max", extraArgs);
  return new Reducer("max", of ?? it);
}

/** The first value, in source order. */
export function first<T = unknown, V = Value>(
  of?: TypedOperand<T, V>,
  ...extraArgs: []
): Reducer<Maybe<V>, T> {
  rejectExtraArguments("first", extraArgs);
  return new Reducer("first", of ?? it);
}
