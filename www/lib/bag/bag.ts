import { Analyses } from "../analysis/analyses.ts";
import { type PhraseOptions, rankPhrases } from "../analysis/phrases.ts";
import { applyRecipe } from "../analysis/recipe.ts";
import { applySelection } from "../analysis/selection.ts";
import type { DataFrame } from "../dataframe/dataframe.ts";
import { type NumericArray, toArray } from "../dataframe/to-array.ts";
import { type FrameOptions, toFrame } from "../dataframe/to-dataframe.ts";
import { type Computation, createQuery } from "../execution/computation.ts";
import type { QueryResult } from "../execution/connection.ts";
import {
  COMPUTE_OPTIONS,
  type ComputeOptions,
  getInputSource,
  type Source,
  withStep,
} from "../execution/source.ts";
import { readBatches } from "../execution/stream.ts";
import { collectRecords } from "../execution/udf.ts";
import { it } from "../expr/builders.ts";
import type { Expr, Maybe } from "../expr/expr.ts";
import { type Operand, type OperandValue, type Path, toGetter } from "../expr/operand.ts";
import type { Reduced, Reducers, Spread } from "../expr/reducers.ts";
import * as reducers from "../expr/reducers.ts";
import type { PhraseRow, Reading, Recipe, Schema, Selection, Summary } from "../generated/types.ts";
import type { Row } from "../json.ts";
import { concat } from "../operators/concat.ts";
import { type Fold, foldAll } from "../operators/custom-fold.ts";
import * as groups from "../operators/groups.ts";
import { type JoinOptions, join } from "../operators/join.ts";
import { groupby, type SortOptions, sortBy } from "../operators/sort.ts";
import * as statistics from "../operators/statistics.ts";
import * as steps from "../operators/steps.ts";
import * as write from "../output/index.ts";
import type { ThreadsReason } from "../runtime/index.ts";
import { addTopicColumns, type TopicColumnOptions } from "../topics/requests.ts";
import {
  invalidArgumentError,
  invalidValueError,
  isPlainObject,
  rejectExtraArguments,
} from "../validation/arguments.ts";
import {
  anyValue,
  boolean,
  nonNegativeInteger,
  validateOptions,
} from "../validation/validators.ts";
import { createSequenceSource } from "./sequence.ts";
import type {
  Derived,
  Element,
  Exploded,
  Fields,
  Lazy,
  Renamed,
  Selected,
  Tabular,
} from "./types.ts";

/** A condition on a record: an expression, a boolean field, or a function. */
type Predicate<T, A extends unknown[] = []> = Expr | Path<T> | ((record: T, ...args: A) => unknown);

/**
 * Records in source order. A bag is lazy and immutable: a step returns a new bag and reads nothing.
 * Expressions run in the engine, on all its threads; functions run on the caller's thread.
 */
export class Bag<T = Row> extends Analyses implements AsyncIterable<T> {
  readonly #source: Source;

  /** Internal: use `open` or `fromSequence`. */
  constructor(source: Source) {
    super(source);
    this.#source = source;
  }

  /** The engine's thread count; undefined for a bag that was not opened from an input. */
  get threads(): number | undefined {
    return this.#source.datasets[0]?.threads;
  }

  /** The reason for the thread count. */
  get threadsReason(): ThreadsReason | undefined {
    return this.#source.datasets[0]?.threadsReason;
  }

  /**
   * Each record replaced by a value. Extra arguments are passed to the function; lazy ones are
   * computed first.
   */
  map<U, A extends unknown[]>(fn: (record: T, ...args: A) => U, ...args: Lazy<A>): Bag<U>;
  map<const O extends Operand<T>>(operand: O): Bag<OperandValue<T, O>>;
  map(operand: unknown, ...args: unknown[]): unknown {
    return new Bag(steps.map(this.#source, operand, args));
  }

  /** Each batch of records replaced by any number of others. The function may be async. */
  mapPartitions<U, A extends unknown[]>(
    fn: (records: T[], ...args: A) => Iterable<U> | Promise<Iterable<U>>,
    ...args: Lazy<A>
  ): Bag<U> {
    return new Bag(steps.mapPartitions(this.#source, fn, args));
  }

  /** The records that satisfy a predicate. */
  filter<U extends T>(predicate: (record: T) => record is U): Bag<U>;
  filter<A extends unknown[] = []>(predicate: Predicate<T, A>, ...args: Lazy<A>): Bag<T>;
  filter(predicate: unknown, ...args: unknown[]): unknown {
    return new Bag(steps.filter(this.#source, predicate, args, true));
  }

  /** The records that `filter` would exclude. */
  remove<A extends unknown[] = []>(predicate: Predicate<T, A>, ...args: Lazy<A>): Bag<T> {
    return new Bag(steps.filter(this.#source, predicate, args, false));
  }

  /** A field of each record, or a list of several, with `fallback` where it is missing. */
  pluck<const O extends Operand<T>>(path: O): Bag<OperandValue<T, O>>;
  pluck<const O extends Path<T>, F>(path: O, fallback: F): Bag<NonNullable<OperandValue<T, O>> | F>;
  pluck(path: unknown, fallback?: unknown): unknown {
    return new Bag(steps.pluck(this.#source, path, fallback));
  }

  /** The elements of records that are lists; or a record for each element of a list `field`. */
  flatten(): Bag<Element<T>>;
  flatten<const F extends Path<T> & string>(field: F): Bag<Exploded<T, F>>;
  flatten(field: Path<T> & string, options: steps.FlattenOptions): Bag;
  flatten(field?: string, options?: steps.FlattenOptions): unknown {
    return new Bag(steps.flatten(this.#source, field, options));
  }

  /** Each record with fields added or replaced: by expressions, functions or constants. */
  derive<F extends Fields<T>>(fields: F): Bag<Derived<T, F>> {
    return new Bag(steps.derive(this.#source, fields));
  }

  /** Each record with only these fields. An object among them names new ones, as in `derive`. */
  select<const C extends (Path<T> | readonly Path<T>[] | Fields<T>)[]>(
    ...choices: C
  ): Bag<Selected<T, C>> {
    return new Bag(steps.select(this.#source, choices));
  }

  /** Each record without these fields. */
  drop<const N extends Path<T> & string>(...names: (N | readonly N[])[]): Bag<Omit<T, N>> {
    return new Bag(steps.drop(this.#source, names));
  }

  /** Each record with fields renamed: `{ old: "new" }`. */
  rename<const N extends Record<string, string>>(names: N): Bag<Renamed<T, N>> {
    return new Bag(steps.rename(this.#source, names));
  }

  /**
   * The first record with each key, by default the whole record. Records that satisfy `spare` are
   * all kept.
   */
  distinct(key: Operand<T> = it, options: { spare?: Predicate<T> } = {}): Bag<T> {
    validateOptions("distinct", options, { spare: anyValue });
    return new Bag(steps.distinct(this.#source, key, options.spare));
  }

  /** Each record with the given probability. The same seed picks the same positions. */
  randomSample(probability: number, seed = 0): Bag<T> {
    return new Bag(steps.randomSample(this.#source, probability, seed));
  }

  /** These records, then those of the others. */
  concat<U = T>(...others: (Bag<U> | readonly U[])[]): Bag<T | U> {
    const isArrayOfBags = (other: unknown) => Array.isArray(other) && other[0] instanceof Bag;
    if (others.some(isArrayOfBags))
      throw invalidArgumentError("concat takes bags one by one: a.concat(...bags).");
    const sources = others.map((other) => this.#toSource(other));
    return new Bag(concat(this.#source, sources));
  }

  /** `[match, record]` for each record and each match in a `table` that fits in memory. */
  join<U>(
    table: Bag<U> | Iterable<U>,
    on: Operand<T>,
    options: { how: "left" },
  ): Bag<[U | null, T]>;
  join<U>(
    table: Bag<U> | Iterable<U>,
    on: Operand<T>,
    onTable?: Operand<U>,
    options?: { how?: "inner" },
  ): Bag<[U, T]>;
  join<U>(
    table: Bag<U> | Iterable<U>,
    on: Operand<T>,
    onTable: Operand<U> | undefined,
    options: JoinOptions,
  ): Bag<[U | null, T]>;
  join(table: Bag<unknown> | Iterable<unknown>, on: unknown, ...args: unknown[]): unknown {
    // An object can also be a composite key, which only another object or a function can match.
    const isOptions =
      isPlainObject(args[0]) &&
      (typeof on === "string" || (!isPlainObject(on) && "how" in args[0]));
    const [onTable, options = {}] = isOptions && args.length === 1 ? [on, args[0]] : args;
    const keys = [toGetter("A join's key", on), toGetter("A join's key", onTable ?? on)] as const;
    return new Bag(join(this.#source, this.#toSource(table), keys, options as JoinOptions));
  }

  /** The records in the order of their keys. The sort is stable, and missing keys come last. */
  sortBy(key: Operand<T> = it, options: SortOptions = {}): Bag<T> {
    if (isPlainObject(key)) {
      throw invalidValueError(
        "sortBy's key",
        "a field, an expression, a list of those or a function",
        key,
      );
    }
    return new Bag(sortBy(this.#source, toGetter("sortBy's key", key), options));
  }

  /** `[key, result]` for each key, in the keys' order: by reducers, or by a custom fold. */
  foldby<const K extends Operand<T>, R extends Reducers<T>>(
    key: K,
    reducers: R,
  ): Bag<[OperandValue<T, K>, Reduced<R>]>;
  foldby<const K extends Operand<T>, A = T>(key: K, fold: Fold<T, A>): Bag<[OperandValue<T, K>, A]>;
  foldby(key: unknown, operand: unknown): unknown {
    return new Bag(groups.foldby(this.#source, toGetter("foldby's key", key), operand));
  }

  /** `[key, records]` for each key. All are held in memory, which `foldby` avoids. */
  groupby<const K extends Operand<T>>(key: K): Bag<[OperandValue<T, K>, T[]]> {
    return new Bag(groupby(this.#source, toGetter("groupby's key", key)));
  }

  /** `[record, count]` for each distinct record; with `sort`, the most frequent first. */
  frequencies(options: { sort?: boolean } = {}): Bag<[T, number]> {
    if (!isPlainObject(options)) {
      throw invalidValueError(
        "The argument of frequencies",
        "{ sort } (pluck a field first)",
        options,
      );
    }
    validateOptions("frequencies", options, { sort: boolean });
    return new Bag(groups.frequencies(this.#source, options.sort ?? false));
  }

  /** The `k` records with the greatest keys, greatest first, and equals in source order. */
  topk(k: number, key: Operand<T> = it): Bag<T> {
    if (isPlainObject(key))
      throw invalidValueError("topk's key", "a field, an expression or a function", key);
    return new Bag(groups.topk(this.#source, k, toGetter("topk's key", key)));
  }

  /** The number of records. */
  count(): Computation<number>;
  count(...args: unknown[]): Computation<number> {
    if (args.length > 0) {
      throw invalidArgumentError(
        "count takes no argument. Write filter(predicate).count().compute(options).",
      );
    }
    return statistics.count(this.#source);
  }

  /** The result of one reducer, or of several by name, over all records. */
  aggregate<R extends Reducers<T>>(reducers: R, ...extraArgs: []): Computation<Reduced<R>> {
    rejectExtraArguments("aggregate", extraArgs);
    return statistics.aggregate(this.#source, reducers) as Computation<Reduced<R>>;
  }

  /** The sum of the records, or of an operand. */
  sum(of?: Operand<T>, ...extraArgs: []): Computation<number> {
    return this.aggregate(reducers.sum(of, ...extraArgs));
  }

  /** The mean; null of no numbers. */
  mean(of?: Operand<T>, ...extraArgs: []): Computation<Maybe<number>> {
    return this.aggregate(reducers.mean(of, ...extraArgs));
  }

  /** The variance. It divides by the count minus `ddof`, which is 0 by default. */
  var(spread?: Spread): Computation<Maybe<number>>;
  var(of: Operand<T>, spread?: Spread): Computation<Maybe<number>>;
  var(...args: unknown[]): Computation<Maybe<number>> {
    return this.aggregate(reducers.variance(...statistics.parseVarianceArguments<T>(args)));
  }

  /** The standard deviation, with `ddof` as in `var`. */
  std(spread?: Spread): Computation<Maybe<number>>;
  std(of: Operand<T>, spread?: Spread): Computation<Maybe<number>>;
  std(...args: unknown[]): Computation<Maybe<number>> {
    return this.aggregate(reducers.std(...statistics.parseVarianceArguments<T>(args)));
  }

  /** The minimum. */
  min<const O extends Operand<T> = Expr<T>>(of?: O): Computation<Maybe<OperandValue<T, O>>>;
  min(of?: Operand<T>, ...extraArgs: []): Computation<unknown> {
    return this.aggregate(reducers.min<T, unknown>(of, ...extraArgs));
  }

  /** The maximum. */
  max<const O extends Operand<T> = Expr<T>>(of?: O): Computation<Maybe<OperandValue<T, O>>>;
  max(of?: Operand<T>, ...extraArgs: []): Computation<unknown> {
    return this.aggregate(reducers.max<T, unknown>(of, ...extraArgs));
  }

  /** Whether any record satisfies a predicate, by default truthiness. */
  any(predicate: Predicate<T> = Boolean, ...extraArgs: []): Computation<boolean> {
    rejectExtraArguments("any", extraArgs);
    return statistics.hasRecords(this.filter(predicate).#source);
  }

  /** Whether all records satisfy a predicate, by default truthiness. */
  all(predicate: Predicate<T> = Boolean, ...extraArgs: []): Computation<boolean> {
    rejectExtraArguments("all", extraArgs);
    return statistics.hasRecords(this.remove(predicate).#source).map((fails) => !fails);
  }

  /** All records folded into one total by the caller's functions. */
  fold<A>(fold: Fold<T, A> & { initial: A | (() => A) }): Computation<A>;
  fold(fold: Fold<T, T>): Computation<Maybe<T>>;
  fold(fold: object, ...extraArgs: []): Computation<unknown> {
    rejectExtraArguments("fold", extraArgs);
    return foldAll(this.#source, fold as Fold<unknown, unknown>);
  }

  /**
   * Count, mean, deviation and quartiles as in pandas: of one operand, several, or all numeric
   * fields.
   */
  describe(): Computation<T extends number | null ? Summary : Record<string, Summary>>;
  describe(of: Path<T> | Expr | ((record: T) => unknown)): Computation<Summary>;
  describe<const N extends Path<T>>(fields: readonly N[]): Computation<Record<N, Summary>>;
  describe<N extends string>(named: Record<N, Operand<T>>): Computation<Record<N, Summary>>;
  describe(operand?: unknown, ...extraArgs: []): Computation<unknown> {
    rejectExtraArguments("describe", extraArgs);
    return statistics.describe(this.#source, operand);
  }

  /** The most frequent phrases of one text or several, which by default is the reviews' text. */
  phrases(options?: PhraseOptions): Computation<PhraseRow[]>;
  phrases(
    texts: Operand<T> | readonly Operand<T>[] | undefined,
    options?: PhraseOptions,
  ): Computation<PhraseRow[]>;
  phrases(texts?: unknown, options: PhraseOptions = {}): Computation<PhraseRow[]> {
    return rankPhrases(this.#source, texts, options);
  }

  /** The nested structure of all records, with how often each field and type occurs. */
  schema(...extraArgs: []): Computation<Schema> {
    rejectExtraArguments("schema", extraArgs);
    return createQuery(this.#source, "schema", null);
  }

  /** How the inputs were read, and all that was skipped or repaired, regardless of later steps. */
  source(...extraArgs: []): Computation<QueryResult<"source">> {
    rejectExtraArguments("source", extraArgs);
    return createQuery(getInputSource(this.#source), "source", null);
  }

  /** The problems of `source()`, with an entry and a line for every rejected record. */
  problems(...extraArgs: []): Computation<QueryResult<"problems">> {
    rejectExtraArguments("problems", extraArgs);
    return createQuery(getInputSource(this.#source), "problems", null);
  }

  /** The reviews in a selection. `reading` says how to find its phrases. */
  where(selection: Selection, reading: Reading = {}): Bag<T> {
    return new Bag(applySelection(this.#source, "where", selection, reading));
  }

  /** Like `where`, but records stay nested: each review list keeps only its selected reviews. */
  recordsWhere(selection: Selection, reading: Reading = {}): Bag<T> {
    return new Bag(applySelection(this.#source, "recordsWhere", selection, reading));
  }

  /** The reviews, each with the names of its topics in `complaints`, `praise` and `requests`. */
  withTopics(options: TopicColumnOptions = {}): Bag {
    return new Bag(addTopicColumns(this.#source, options));
  }

  /** A record for each review: these records, unless they hold their reviews in lists. */
  perReview(): Bag {
    return new Bag(withStep(withStep(this.#source, "reviews"), { distinctReviews: null }));
  }

  /** The first copy of each review. */
  withoutDuplicates(): Bag<T> {
    return this.where({ duplicates: "remove" });
  }

  /** The records after a recipe's steps and selection. */
  apply(recipe: Recipe): Bag {
    return new Bag(applyRecipe(this.#source, recipe));
  }

  /** The first `n` records after `offset`. It reads no more than it needs. */
  async take(n: number, options: ComputeOptions & { offset?: number } = {}): Promise<T[]> {
    nonNegativeInteger("n", n);
    validateOptions("take", options, { offset: nonNegativeInteger, ...COMPUTE_OPTIONS });
    const window = { limit: n, skip: options.offset ?? 0 };
    const batches = [];
    for await (const batch of readBatches(this.#source, options, window)) batches.push(batch);
    return batches.flat() as T[];
  }

  /** All records, as a lazy result. */
  collect(...extraArgs: []): Computation<T[]> {
    rejectExtraArguments("collect", extraArgs);
    return collectRecords(this.#source) as Computation<T[]>;
  }

  /** All records. */
  compute(options?: ComputeOptions): Promise<T[]> {
    return this.collect().compute(options);
  }

  /** The records in batches, which is faster than one by one. */
  batches(options: ComputeOptions = {}): AsyncGenerator<T[]> {
    return readBatches(this.#source, options) as AsyncGenerator<T[]>;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<T> {
    for await (const batch of this.batches()) yield* batch;
  }

  /** The records as a table in memory: the union of their fields, each with one type. */
  async toDataFrame(options: FrameOptions = {}): Promise<DataFrame<Tabular<T>>> {
    const frame = toFrame(this.#source, options, (rows) => new Bag(rows)).compute(options);
    return frame as Promise<DataFrame<Tabular<T>>>;
  }

  /** Numbers as a typed array: the chosen columns, or else all the numbers in the records. */
  toArray(
    columns?: readonly Path<T>[] | Record<string, Operand<T>>,
    options: ComputeOptions = {},
  ): Promise<NumericArray> {
    return toArray(this.#source, columns, options);
  }

  /** The records as CSV. Nested values are written as JSON. */
  toCsv(options: write.CsvOptions = {}): write.ByteStream {
    return write.toCsv(this.#source, options);
  }

  /** The records as JSON Lines. */
  toJsonLines(options: ComputeOptions = {}): write.ByteStream {
    return write.toJsonLines(this.#source, options);
  }

  /** The records in Arrow's IPC format: a stream, or with `format: "file"` a `.arrow` file. */
  toArrow(options: write.ArrowOptions = {}): write.ByteStream {
    return write.toArrow(this.#source, options);
  }

  /** Frees the inputs of this bag, which closes every bag derived from them. */
  async close(): Promise<void> {
    await Promise.all(this.#source.datasets.map((dataset) => dataset.close()));
  }

  #toSource<U>(other: Bag<U> | Iterable<U>): Source {
    return other instanceof Bag ? other.#source : createSequenceSource(other, this.#source.engine);
  }
}
