// How a record's type changes along a pipeline.

import type { Computation } from "../execution/computation.ts";
import type { Expr } from "../expr/expr.ts";
import type { OperandValue } from "../expr/operand.ts";
import type { Row, Value } from "../json.ts";

/** A function's extra arguments, each of which can be a lazy result. */
export type Lazy<A extends unknown[]> = {
  [I in keyof A]: A[I] | Computation<A[I]> | { [K in keyof A[I]]: A[I][K] | Computation<A[I][K]> };
};

/** New fields: expressions, functions of the record, or constants. */
export interface Fields<T> {
  readonly [name: string]: Expr | ((record: T) => unknown) | Value;
}

type Simplify<T> = { [K in keyof T]: T[K] } & {};
type FieldValues<F> = {
  -readonly [K in keyof F]: F[K] extends Expr | ((record: never) => unknown)
    ? OperandValue<never, F[K]>
    : F[K];
};
type Without<T, N> = { [K in keyof T as K extends N ? never : K]: T[K] };

/** A `T` with the fields `F` added or replaced. */
export type Derived<T, F> = Simplify<Without<T, keyof F> & FieldValues<F>>;

/** The fields of a `T` that the arguments of `select` select or create. */
export type Selected<T, C> = Simplify<SelectAll<T, C>>;
type SelectAll<T, C> = C extends readonly [infer First, ...infer Rest]
  ? SelectOne<T, First> & SelectAll<T, Rest>
  : C extends readonly []
    ? unknown
    : Record<string, Value>;
type SelectOne<T, C> = [C] extends [string]
  ? { [N in C]: OperandValue<T, N> }
  : C extends readonly (infer N)[]
    ? SelectOne<T, N>
    : FieldValues<C>;

/** A `T` with the fields renamed. */
export type Renamed<T, N extends Record<string, string>> = Simplify<{
  [K in keyof T as K extends keyof N ? N[K] : K]: T[K];
}>;

/** An element of a list. */
export type Element<T> = T extends string
  ? T
  : T extends Iterable<infer E>
    ? E
    : Exclude<T, null | undefined>;

/** A `T` with an element in place of its list `F`. */
export type Exploded<T, F extends string> = Simplify<
  Without<T, F> & Record<F, Element<OperandValue<T, F>>>
>;

/** A row of a table made of `T`s. */
export type Tabular<T> = T extends readonly unknown[] | Exclude<Value, object> ? Row : T;
