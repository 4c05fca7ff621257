// Constructors of bags.
import { READ, validateScales } from "../analysis/read-options.ts";
import { JSON_LINES } from "../execution/materialize.ts";
import { createDatasetSource } from "../execution/source.ts";
import { splitIntoBatches } from "../execution/udf.ts";
import type { ReadOptions } from "../generated/types.ts";
import { encodeJsonLines, type Row } from "../json.ts";
import { ENGINE_OPTIONS, type EngineOptions, type Input, openDataset } from "../runtime/index.ts";
import { invalidValueError, isPlainObject } from "../validation/arguments.ts";
import { anyValue, validateOptions } from "../validation/validators.ts";
import { Bag } from "./bag.ts";
import { createSequenceSource, type SequenceOptions } from "./sequence.ts";

/** How to read the inputs, and how the engine runs. Omitted options are inferred. */
export interface OpenOptions extends ReadOptions, EngineOptions {
  /** Cancels the opening. Each computation takes a signal of its own. */
  signal?: AbortSignal;
}

/** What `open` and `analyze` read: one or more inputs, or an array of plain objects. */
export type Inputs = Input | Iterable<Input> | Iterable<object>;

/** The records of one or more inputs. Nothing is read until a result is computed. */
export async function open<T = Row>(inputs: Inputs, options: OpenOptions = {}): Promise<Bag<T>> {
  const { threads, memoryBudget, assetsUrl, workerUrl, modelsUrl, signal, ...others } = options;
  const engine = { threads, memoryBudget, assetsUrl, workerUrl, modelsUrl };
  // Callers reuse one options object for compute(), and a callback cannot be sent to a worker.
  const isData = ([, value]: [string, unknown]) =>
    value !== undefined && value !== null && typeof value !== "function";
  const readOptions: ReadOptions = Object.fromEntries(Object.entries(others).filter(isData));
  validateOptions("open", readOptions, { ...READ, ...ENGINE_OPTIONS, signal: anyValue });
  validateScales(readOptions);
  const roles = pickOptions(readOptions, ROLE_OPTIONS);
  const items = toArray(inputs);
  // A recipe's format options describe a file, so they do not apply to records.
  const [files, fileOptions]: [Input[], ReadOptions] =
    items[0] !== inputs && items.some(isRecord)
      ? [
          [toJsonLinesFile(items)],
          { ...roles, ...pickOptions(readOptions, CACHE_OPTIONS), ...JSON_LINES },
        ]
      : [items as Input[], readOptions];
  const dataset = await openDataset(files, fileOptions, { ...engine, signal });
  return new Bag(createDatasetSource(dataset, engine, roles));
}

/** Raw text: each record is a line, or the text between two occurrences of `delimiter`. */
export function readText(
  inputs: Input | Iterable<Input>,
  options: Omit<OpenOptions, "format"> = {},
): Promise<Bag<string>> {
  return open(inputs, { ...options, format: "text" });
}

/** A bag of values that are already in memory. It needs no closing. */
export function fromSequence<T>(values: Iterable<T>, options: SequenceOptions = {}): Bag<T> {
  return new Bag(createSequenceSource(values, options));
}

const ROLE_OPTIONS = ["fields", "scale", "dayFirst", "yearFirst", "helpfulAbove"];
const CACHE_OPTIONS = ["cache", "blocksize"];

function pickOptions(options: ReadOptions, names: string[]): ReadOptions {
  return Object.fromEntries(Object.entries(options).filter(([name]) => names.includes(name)));
}

function toArray(inputs: Inputs): unknown[] {
  const isSingle = typeof inputs !== "object" || ArrayBuffer.isView(inputs);
  return !isSingle && Symbol.iterator in Object(inputs)
    ? [...(inputs as Iterable<unknown>)]
    : [inputs];
}

/** An object literal can also be a stream, which is an input. */
function isRecord(item: unknown): boolean {
  return (
    isPlainObject(item) && !(Symbol.asyncIterator in item) && typeof item.getReader !== "function"
  );
}

/** A snapshot of `records`, so that later mutations cannot change a result. */
function toJsonLinesFile(records: unknown[]): File {
  const index = records.findIndex((record) => !isRecord(record));
  if (index >= 0) throw invalidValueError(`Record ${index}`, "a plain object", records[index]);
  return new File([...splitIntoBatches(records)].map(encodeJsonLines), "records");
}
