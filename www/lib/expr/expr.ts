import type { Expr as Node, Stopwords } from "../generated/types.ts";
import { encodeJson, MAX_NESTING_DEPTH, type Value } from "../json.ts";
import { invalidArgumentError, invalidValueError, isPlainObject } from "../validation/arguments.ts";
import {
  arrayOf,
  boolean,
  nonNegativeInteger,
  nullable,
  string,
  validateOptions,
} from "../validation/validators.ts";
import { createCallNode } from "./call-node.ts";

/** A result that is missing if its input is. */
export type Maybe<T> = T | null;
/** An expression or a constant. A `Date` stands for its milliseconds since 1970. */
export type Term<T = Value | Date> = Expr | T;
/** A span of time to round down to. Weeks start on Monday. */
export type TimeUnit = "year" | "quarter" | "month" | "week" | "day" | "hour" | "minute";

const WORDS = nullable(arrayOf(string));

type Numeric = Expr<Maybe<number>>;
type Predicate = Expr<Maybe<boolean>>;
type Text = Expr<Maybe<string>>;
type Words = Expr<Maybe<string[]>>;
type Element<T> = NonNullable<T> extends readonly (infer E)[] ? Maybe<E> : Value;

/** A value computed from each record. The engine evaluates it on all its threads. */
export class Expr<T = unknown> {
  /** Never set: it carries the type of the values. */
  declare readonly type?: T;
  /** The serialized syntax tree. */
  readonly node: Node;

  /** Internal: use `col`, `it`, `lit`, `role` or `when`. */
  constructor(node: Node) {
    this.node = node;
  }

  /** A field of an object, or a path such as `"address.city"`. */
  get<V = Value>(path: string): Expr<V> {
    return new Expr({ get: [this.node, path] });
  }
  /** An element of a list; a negative index counts from the end. */
  at(index: number): Expr<Element<T>> {
    return this.get(String(index));
  }
  /** A field of each of a list's elements. */
  pluck<V = Value>(path: string): Expr<Maybe<V[]>> {
    return call("pluck", [this], path);
  }

  /** The sum. Numeric text counts as a number, and anything else as missing. */
  add(other: Term<number>): Numeric {
    return call("add", [this, other]);
  }
  /** The difference. */
  sub(other: Term<number>): Numeric {
    return call("sub", [this, other]);
  }
  /** The product. */
  mul(other: Term<number>): Numeric {
    return call("mul", [this, other]);
  }
  /** The quotient; missing for a division by zero. */
  div(other: Term<number>): Numeric {
    return call("div", [this, other]);
  }
  /** The remainder, with the sign that JavaScript's `%` gives it. */
  mod(other: Term<number>): Numeric {
    return call("mod", [this, other]);
  }
  /** The power. */
  pow(exponent: Term<number>): Numeric {
    return call("pow", [this, exponent]);
  }
  /** The negative. */
  neg(): Numeric {
    return call("neg", [this]);
  }
  /** The absolute value. */
  abs(): Numeric {
    return call("abs", [this]);
  }
  /** The square root. */
  sqrt(): Numeric {
    return call("sqrt", [this]);
  }
  /** The natural logarithm. */
  log(): Numeric {
    return call("log", [this]);
  }
  /** Rounded down. */
  floor(): Numeric {
    return call("floor", [this]);
  }
  /** Rounded up. */
  ceil(): Numeric {
    return call("ceil", [this]);
  }
  /** Rounded to some decimals, with halves going up as in `Math.round`. */
  round(decimals = 0): Numeric {
    return call("round", [this, decimals]);
  }
  /** The lower edge of a number's bin, given the bins' width or all their edges in order. */
  bin(bins: number | readonly number[]): Numeric {
    return call("bin", [this], bins);
  }

  /** Equality, of nested values too. Two missing values are equal, so it is never missing. */
  eq(other: Term): Expr<boolean> {
    return call("eq", toComparisonOperands(this, other));
  }
  /** The opposite of `eq`. */
  ne(other: Term): Expr<boolean> {
    return call("ne", toComparisonOperands(this, other));
  }
  /** Less than: numbers by size, text by code point. */
  lt(other: Term): Predicate {
    return call("lt", toComparisonOperands(this, other));
  }
  /** Less than or equal. */
  lte(other: Term): Predicate {
    return call("lte", toComparisonOperands(this, other));
  }
  /** Greater than. */
  gt(other: Term): Predicate {
    return call("gt", toComparisonOperands(this, other));
  }
  /** Greater than or equal. */
  gte(other: Term): Predicate {
    return call("gte", toComparisonOperands(this, other));
  }
  /** From `low` to `high`, both included. */
  between(low: Term, high: Term): Predicate {
    return this.gte(low).and(this.lte(high));
  }
  /** Whether the value is `eq` to any of these. */
  isIn(values: Iterable<Value | Date>): Expr<boolean> {
    if (typeof values !== "object")
      throw invalidValueError("The argument of isIn", "a list", values);
    const all = [...values];
    const left = all.some((value) => value instanceof Date) ? this.toTime() : this;
    const members = all.map((value) => (value instanceof Date ? value.getTime() : value));
    return call("isIn", [left], members);
  }
  /** False if either is, else missing if either is. */
  and(other: Term<boolean>, ...more: Term<boolean>[]): Predicate {
    return call("and", [this, other, ...more]);
  }
  /** True if either is, else missing if either is. */
  or(other: Term<boolean>, ...more: Term<boolean>[]): Predicate {
    return call("or", [this, other, ...more]);
  }
  /** The opposite. Missing stays missing. */
  not(): Predicate {
    return call("not", [this]);
  }
  /** Whether the value is null or absent. */
  isNull(): Expr<boolean> {
    return call("isNull", [this]);
  }
  /** Whether there is a value. */
  isNotNull(): Expr<boolean> {
    return call("isNotNull", [this]);
  }
  /** The value, or `other` where it is missing. */
  fillNull<V extends Value>(other: Expr<V> | V): Expr<NonNullable<T> | V> {
    return call("fillNull", [this, other]);
  }

  /** The value parsed as a number; missing if it is not one. */
  toNumber(): Numeric {
    return call("toNumber", [this]);
  }
  /** The value as text; lists and objects become JSON. */
  toText(): Text {
    return call("toText", [this]);
  }
  /** True for `true`, `yes`, `y` and numbers other than 0; false for their opposites. */
  toBoolean(): Predicate {
    return call("toBoolean", [this]);
  }
  /** The value parsed as JSON text. */
  parseJson<V = Value>(): Expr<V> {
    return call("parseJson", [this]);
  }

  /** The code points of text, or the elements of a list. */
  length(): Numeric {
    return call("length", [this]);
  }
  /** A part of text or of a list, as JavaScript's `slice` cuts it, but by code point. */
  slice(start: number, end?: number): Expr<Maybe<T>> {
    return call("slice", [this], start, end ?? Number.MAX_SAFE_INTEGER);
  }
  /** Whether text contains a substring or a match of a pattern, or a list contains an element. */
  contains(part: Term | RegExp): Predicate {
    return part instanceof RegExp ? this.matches(part) : call("contains", [this, part]);
  }
  /** Whether text starts with `prefix`. */
  startsWith(prefix: Term<string>): Predicate {
    return call("startsWith", [this, prefix]);
  }
  /** Whether text ends with `suffix`. */
  endsWith(suffix: Term<string>): Predicate {
    return call("endsWith", [this, suffix]);
  }
  /** In lower case. */
  lower(): Text {
    return call("lower", [this]);
  }
  /** In upper case. */
  upper(): Text {
    return call("upper", [this]);
  }
  /** Without white space at either end. */
  trim(): Text {
    return call("trim", [this]);
  }
  /** Followed by other text. */
  concat(...others: Term<string>[]): Text {
    return call("concat", [this, ...others]);
  }
  /** The parts between separators. */
  split(separator: string | RegExp): Words {
    if (typeof separator === "string") return call("split", [this, separator]);
    return call("splitMatches", [this], toPatternSource(separator));
  }
  /** A list's elements as one text. */
  join(separator = ","): Text {
    return call("join", [this], separator);
  }
  /** With every occurrence replaced. After a pattern, `$1` and `$<name>` stand for its groups. */
  replace(old: string | RegExp, replacement: string): Text {
    if (typeof replacement !== "string")
      throw invalidValueError("A replacement", "a string", replacement);
    if (typeof old === "string") return call("replace", [this], old, replacement);
    const template = replacement.replace(/\$(?:(\d+)|<(\w+)>|(&)|\$)?/g, toTemplate);
    return call("replaceMatches", [this], toPatternSource(old), template);
  }
  /** Whether a pattern matches anywhere in the text. It has no look-around or back-references. */
  matches(pattern: string | RegExp): Predicate {
    return call("matches", [this], toPatternSource(pattern));
  }
  /** A group of a pattern's first match: by default its first group, or else the whole match. */
  extract(pattern: string | RegExp, group?: number | string): Text {
    return call("extract", [this], toPatternSource(pattern), group ?? null);
  }

  /** The text's words in lower case, as the `nltk` text rules find them. */
  words(): Words {
    return call("words", [this]);
  }
  /** A list of words without the stopwords of the `nltk` rules, which can be changed. */
  withoutStopwords(changes: Stopwords = {}): Words {
    validateOptions("withoutStopwords", changes, { add: WORDS, remove: WORDS, replace: WORDS });
    return call("withoutStopwords", [this], changes);
  }
  /** Each run of `n` words in a list, with spaces between them; with `distinct`, each once. */
  ngrams(n = 2, options: { distinct?: boolean } = {}): Words {
    nonNegativeInteger("n", n);
    validateOptions("ngrams", options, { distinct: boolean });
    return call("ngrams", [this], n, options.distinct ?? false);
  }

  /**
   * Milliseconds since 1970, from a written date or a Unix time in any unit. The methods below do
   * this implicitly, and use UTC. `dayFirst` disambiguates dates such as `01/02/2024`.
   */
  toTime(options: { dayFirst?: boolean } = {}): Numeric {
    validateOptions("toTime", options, { dayFirst: nullable(boolean) });
    const { dayFirst } = options;
    return isTimeNode(this.node) ? new Expr(this.node) : call("toTime", [this], dayFirst ?? null);
  }
  /** The year. */
  year(): Numeric {
    return call("year", [this.toTime()]);
  }
  /** The month, from 1 to 12. */
  month(): Numeric {
    return call("month", [this.toTime()]);
  }
  /** The day of the month. */
  day(): Numeric {
    return call("day", [this.toTime()]);
  }
  /** The day of the week, from 1 for Monday to 7 for Sunday. */
  weekday(): Numeric {
    return call("weekday", [this.toTime()]);
  }
  /** The hour, from 0 to 23. */
  hour(): Numeric {
    return call("hour", [this.toTime()]);
  }
  /** The minute. */
  minute(): Numeric {
    return call("minute", [this.toTime()]);
  }
  /** The start of the time's year, month or other unit, in milliseconds since 1970. */
  truncate(unit: TimeUnit): Numeric {
    return call("truncate", [this.toTime()], unit);
  }
  /** The day, as `2024-01-31`. */
  toDate(): Text {
    return call("toDate", [this.toTime()]);
  }

  /**
   * Throws for `col("a") < 3`, which JavaScript would evaluate immediately, with a wrong result.
   */
  [Symbol.toPrimitive](): never {
    throw invalidArgumentError(
      "Operators do not work on expressions: use .eq(), .lt(), .add() and so on.",
    );
  }
}

/** Calls the engine function `name` on `terms`. `options` are constants that it compiles once. */
export function call<T>(name: string, terms: unknown[], ...options: unknown[]): Expr<T> {
  return new Expr(createCallNode(name, options.map(encodeJson), terms.map(toNode)));
}

/** The syntax tree of an expression or a constant. */
export function toNode(term: unknown): Node {
  if (term instanceof Expr) return term.node;
  const isPending = typeof Object(term).then === "function";
  if (term === undefined || typeof term === "function" || term instanceof RegExp || isPending) {
    throw invalidValueError("An expression's argument", "an expression or a constant", term);
  }
  if (containsExpr(term)) {
    if (Array.isArray(term)) return call("list", term).node;
    return { object: toFieldNodes(term as object) };
  }
  // JSON has no infinity, and the largest number compares as it would.
  if (term === Infinity) return toNode(Number.MAX_VALUE);
  if (term === -Infinity) return toNode(-Number.MAX_VALUE);
  return { literal: encodeJson(term instanceof Date ? term.getTime() : term) };
}

export function toFieldNodes(fields: object): [string, Node][] {
  return Object.entries(fields).map(([name, term]) => [name, toNode(term)]);
}

/** Whether a term is an expression, or a list or an object with one in it. */
export function containsExpr(term: unknown, depth = 0): boolean {
  if (term instanceof Expr) return true;
  const isNested = depth < MAX_NESTING_DEPTH && (Array.isArray(term) || isPlainObject(term));
  return isNested && Object.values(term).some((part) => containsExpr(part, depth + 1));
}

/** If one operand is a date or a time, the other is converted to a time too. */
function toComparisonOperands(left: Expr, other: Term): Term[] {
  if (other instanceof Date) return [left.toTime(), other];
  if (typeof other !== "string") return [left, other];
  if (typeof left.node === "object" && "role" in left.node && left.node.role === "sentiment") {
    throw invalidValueError("A sentiment", "-1, 0 or 1", other);
  }
  return [left, isTimeNode(left.node) ? new Expr(toNode(other)).toTime() : other];
}

function isTimeNode(node: Node): boolean {
  if (typeof node === "string") return false;
  if ("role" in node) return node.role === "time";
  return "call" in node && ["toTime", "truncate"].includes(node.call[0].name);
}

function toPatternSource(pattern: string | RegExp): string {
  if (typeof pattern === "string") return pattern;
  if (!(pattern instanceof RegExp))
    throw invalidValueError("A pattern", "a string or a RegExp", pattern);
  const flags = pattern.flags.replace(/[^ims]/g, "");
  return flags ? `(?${flags})${pattern.source}` : pattern.source;
}

/** Translates a JavaScript `$` substitution to the syntax of the regex crate. */
function toTemplate(_form: string, index?: string, name?: string, whole?: string): string {
  const group = whole ? "0" : (index ?? name);
  return group === undefined ? "$$" : `\${${group}}`;
}
