// The wire format for values: JSON, extended with integers of any size.

import { StarfoldError } from "./error.ts";
import type { Batch, SeriesData } from "./generated/types.ts";
import { isPlainObject } from "./validation/arguments.ts";

/** A value in a record. Integers beyond 2^53 are `bigint`s. */
export type Value = null | boolean | number | bigint | string | Value[] | Row;

/** A record with unknown fields. */
export interface Row {
  [field: string]: Value;
}

/**
 * Prefixes a string that encodes a big integer: a lone surrogate, which valid text cannot contain.
 */
const BIGINT_MARKER = "\udfff";
const MARKED_BIGINTS = /"\\udfff(-?[\d.e+]+)"(?!:)/g;

/**
 * Records parsed in small slices are collected in the young generation, which saves a third of the
 * time.
 */
const SLICE_BYTES = 64_000;
const LINE_FEED = 10;
const BRACKETS = new TextEncoder().encode("][");

const decoder = new TextDecoder();

export function decodeBatch({ bytes, hasBigIntegers }: Batch): unknown[] {
  const json = decoder.decode(bytes);
  return hasBigIntegers ? JSON.parse(json, reviveBigInteger) : JSON.parse(json);
}

/** Decodes a list with one value per line, in slices. Overwrites the batch's bytes. */
export function* decodeInSlices({ bytes, hasBigIntegers }: Batch): Generator<unknown[]> {
  for (let start = 0; start < bytes.length; ) {
    const lineEnd = bytes.indexOf(LINE_FEED, start + SLICE_BYTES);
    const end = lineEnd < 0 ? bytes.length : lineEnd;
    // The comma and the line feed between two values become the ends of two lists.
    if (lineEnd >= 0) bytes.set(BRACKETS, lineEnd - 1);
    yield decodeBatch({ bytes: bytes.subarray(start, end), hasBigIntegers });
    start = end;
  }
}

/** The values of a numeric series, with NaN for missing ones; undefined for any other series. */
export function getSeriesNumbers(series: SeriesData): Float64Array | undefined {
  if (!("numbers" in series)) return undefined;
  const { buffer, byteOffset, length } = series.numbers;
  return new Float64Array(buffer, byteOffset, length / Float64Array.BYTES_PER_ELEMENT);
}

/** An accessor that returns null for a missing value. `series` must not be the `texts` variant. */
export function createSeriesReader(series: SeriesData): (index: number) => unknown {
  const values =
    "values" in series ? decodeBatch(series.values) : (getSeriesNumbers(series) as Float64Array);
  return (index) => (Number.isNaN(values[index]) ? null : values[index]);
}

/** A value as JSON. `undefined` and NaN are missing, and a date is its ISO text. */
export function encodeJson(value: unknown): string {
  if (isPlainJson(value, 0)) return JSON.stringify(value);
  const json = JSON.stringify(value, replaceValue);
  return json.includes("\\udfff") ? json.replace(MARKED_BIGINTS, "$1") : json;
}

/** `value` after a round trip through the engine. */
export function toJsonValue(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value, replaceValue), (_key, item) => {
    if (typeof item !== "string" || !item.startsWith(BIGINT_MARKER)) return item;
    return item.includes("e") ? Number(item.slice(1)) : BigInt(item.slice(1));
  });
}

export function isMissing(value: unknown): boolean {
  return value === null || value === undefined || Number.isNaN(value);
}

export function encodeJsonLines(records: unknown[]): string {
  return records.length > 0 ? `${records.map(encodeJson).join("\n")}\n` : "";
}

/** A replacer more than doubles the time that `JSON.stringify` takes, and few values need one. */
function isPlainJson(value: unknown, depth: number): boolean {
  if (typeof value === "number") return !isUnsafeInteger(value);
  if (typeof value !== "object") return PLAIN_TYPES.has(typeof value);
  if (value === null) return true;
  if (depth === MAX_NESTING_DEPTH) {
    const message = `A value contains itself, or is nested over ${MAX_NESTING_DEPTH} levels deep.`;
    throw new StarfoldError("limit-exceeded", message);
  }
  if (!Array.isArray(value) && !isPlainObject(value)) return false;
  let isPlain = true;
  for (const part of Object.values(value)) isPlain = isPlainJson(part, depth + 1) && isPlain;
  return isPlain;
}

const PLAIN_TYPES = new Set(["string", "number", "boolean"]);
/** The engine rejects records that are nested deeper. */
export const MAX_NESTING_DEPTH = 256;

/**
 * JSON writes an unsafe integer with rounded digits, which would parse as a different big integer.
 */
export function isUnsafeInteger(number: number): boolean {
  return Number.isInteger(number) && !Number.isSafeInteger(number);
}

function replaceValue(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return BIGINT_MARKER + value;
  if (typeof value === "number" && isUnsafeInteger(value))
    return BIGINT_MARKER + value.toExponential();
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value !== "object") return PLAIN_TYPES.has(typeof value) ? value : null;
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set || ArrayBuffer.isView(value)) return [...(value as Iterable<unknown>)];
  if (value instanceof Promise) {
    const message = "A record contains a promise. To await within a pipeline, use mapPartitions.";
    throw new StarfoldError("wrong-type", message);
  }
  return value;
}

function reviveBigInteger(_key: string, value: unknown): unknown {
  return typeof value === "string" && value.startsWith(BIGINT_MARKER)
    ? BigInt(value.slice(1))
    : value;
}

/** Sets an own property: plain assignment to `__proto__` would set the prototype. */
export function setField(record: Record<string, unknown>, name: string, value: unknown): void {
  if (name !== "__proto__") record[name] = value;
  else Object.defineProperty(record, name, { value, ...DEFAULT_ATTRIBUTES });
}

const DEFAULT_ATTRIBUTES = { enumerable: true, writable: true, configurable: true };
