// Constructors of expressions.

import type { Role } from "../generated/types.ts";
import type { Value } from "../json.ts";
import { invalidValueError } from "../validation/arguments.ts";
import { call, Expr, type Maybe, toFieldNodes, toNode } from "./expr.ts";

/** The type of an expression's values, or of a constant. */
export type TypeOf<E> = E extends Expr<infer V> ? V : E;

/** The type of each role's values. */
export type RoleValue<R extends Role> = R extends "rating" | "product" | "user" | "version"
  ? Maybe<number | string | boolean>
  : R extends "text" | "title" | "productName"
    ? Maybe<string>
    : Maybe<R extends "isHelpful" ? boolean : number>;

/** The record itself. */
export const it: Expr<Value> = new Expr("record");

/** A field of the record, or a path into it such as `"employment.0.title"`. */
export function col<T = Value>(path: string): Expr<T> {
  return it.get(requireFieldName(path));
}

/** Returns `name` if it is a string. */
export function requireFieldName(name: unknown): string {
  if (typeof name === "string") return name;
  throw invalidValueError("A field's name", "a string", name);
}

/** A constant. */
export function lit<T extends Value>(value: T): Expr<T> {
  return new Expr(toNode(value));
}

/** The field that has this role in the review, under any column name. */
export function role<R extends Role>(name: R): Expr<RoleValue<R>> {
  return new Expr({ role: name });
}

/** A list of expressions and constants. */
export function list<E extends unknown[]>(...terms: E): Expr<{ [I in keyof E]: TypeOf<E[I]> }> {
  return call("list", terms);
}

/** An object of expressions and constants. */
export function object<F extends object>(fields: F): Expr<{ [K in keyof F]: TypeOf<F[K]> }> {
  return new Expr({ object: toFieldNodes(fields) });
}

/** Starts a choice: `when(condition, a).when(otherCondition, b).otherwise(c)`. */
export function when<V extends Value>(condition: Expr, then: Expr<V> | V): Choice<V> {
  return new Choice([condition, then]);
}

/** The value of the first true condition; missing if none is, unless `otherwise` follows. */
export class Choice<T> extends Expr<Maybe<T>> {
  readonly #cases: unknown[];

  /** Internal: use `when`. */
  constructor(cases: unknown[]) {
    super(call("when", [...cases, null]).node);
    this.#cases = cases;
  }

  /** Adds a condition and its value. */
  when<V extends Value>(condition: Expr, then: Expr<V> | V): Choice<T | V> {
    return new Choice([...this.#cases, condition, then]);
  }

  /** The value where no condition is true. */
  otherwise<V extends Value>(value: Expr<V> | V): Expr<T | V> {
    return call("when", [...this.#cases, value]);
  }
}
