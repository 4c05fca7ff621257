import type { Value } from "../json.ts";
import { invalidValueError, isPlainObject, requireSyncFunction } from "../validation/arguments.ts";
import { col, list, object } from "./builders.ts";
import { Expr } from "./expr.ts";

/**
 * A field's name, a path with dots, or a list's index. Known names are suggested by autocompletion.
 */
export type Path<T> = (keyof T & string) | (string & {}) | number;

/**
 * Selects a value from a record: a path, an expression, a function, or a list or object of the
 * first two.
 */
export type Operand<T> =
  | Path<T>
  | Expr
  | ((record: T) => unknown)
  | readonly (Path<T> | Expr)[]
  | { readonly [name: string]: Path<T> | Expr };

/** The type of the value that the operand `O` selects from a `T`. */
export type OperandValue<T, O> =
  O extends Expr<infer V>
    ? V
    : O extends (record: never) => infer V
      ? V
      : O extends string | number
        ? ValueAtPath<T, O>
        : { -readonly [K in keyof O]: OperandValue<T, O[K]> };

type ValueAtPath<T, P> = P extends keyof T
  ? T[P]
  : P extends `${infer Head}.${infer Rest}`
    ? Head extends keyof T
      ? ValueAtPath<NonNullable<T[Head]>, Rest> | (null extends T[Head] ? null : never)
      : Value
    : Value;

/** A normalized operand: an expression for the engine, or a function for the caller's thread. */
export type Getter = Expr | ((record: unknown) => unknown);

/** Validates and normalizes `operand`. `name` identifies it in error messages. */
export function toGetter(name: string, operand: unknown): Getter {
  if (typeof operand === "function") return requireSyncFunction(name, operand as Getter);
  return toExpr(name, operand);
}

function toExpr(name: string, operand: unknown): Expr {
  if (operand instanceof Expr) return operand;
  if (typeof operand === "string" || typeof operand === "number") return col(String(operand));
  if (Array.isArray(operand)) return list(...operand.map((part) => toExpr(name, part)));
  if (!isPlainObject(operand))
    throw invalidValueError(name, "a field, an expression or a function", operand);
  const fields = Object.entries(operand).map(([field, part]) => [field, toExpr(name, part)]);
  return object(Object.fromEntries(fields));
}
