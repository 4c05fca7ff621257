// Keys of records that stay on the caller's thread, because user functions can return any value.
// Only the keys go to the engine, which orders and matches them. Equality alone is repeated here,
// since custom folds and `distinct` need it for each record as it streams by.
import { isHostSource, type Lineage, type Source } from "../execution/source.ts";
import { createArraySource } from "../execution/udf.ts";
import { it } from "../expr/builders.ts";
import { Expr } from "../expr/expr.ts";
import type { Getter } from "../expr/operand.ts";
import { encodeJson, isMissing, isUnsafeInteger, MAX_NESTING_DEPTH, toJsonValue } from "../json.ts";
import { isPlainObject } from "../validation/arguments.ts";

export type KeyedRecord = [key: unknown, record: unknown];

/** The key of a record of `createKeySource`. */
export const TUPLE_KEY = it.at(0);

/** Whether the operator can send whole records to the engine, as any expression does. */
export function isEngineKey(source: Source, key: Getter): key is Expr {
  return key instanceof Expr && !(key === it && isHostSource(source));
}

/** `[key, index]` for each of `rows`. */
export function createKeySource({ engine }: Lineage, rows: readonly KeyedRecord[]): Source {
  return createArraySource(
    engine,
    rows.map(([key], index) => [clampInfinity(key), index]),
  );
}

/** The row that a record of `createKeySource` refers to. */
export function findRow(rows: readonly KeyedRecord[], tuple: unknown): KeyedRecord {
  return rows[(tuple as [unknown, number])[1]] as KeyedRecord;
}

/** JSON has no infinity, and the largest float sorts as it would. */
function clampInfinity(key: unknown): unknown {
  return key === Infinity || key === -Infinity ? Math.sign(key) * Number.MAX_VALUE : key;
}

/** A map whose keys are equal when the engine would put them in one group. */
export class KeyMap<V> {
  /** Each key as it first occurred, with its value. */
  readonly entries: [key: unknown, value: V][] = [];
  readonly #scalars = new Map<unknown, V>();
  /** By canonical text, which must not collide with a string key. */
  readonly #containers = new Map<unknown, V>();

  getOrInsert(key: unknown, createValue: () => V): V {
    const normalized = normalizeKey(key);
    const isContainer = typeof normalized === "object" && normalized !== null;
    const map = isContainer ? this.#containers : this.#scalars;
    const id = isContainer ? toCanonicalText(normalized, 0) : normalized;
    if (map.has(id)) return map.get(id) as V;
    const value = createValue();
    map.set(id, value);
    this.entries.push([isMissing(key) ? null : key === 0 ? 0 : key, value]);
    return value;
  }
}

/** The value as the engine receives it, with one representation for each number. */
function normalizeKey(key: unknown): unknown {
  if (isMissing(key)) return null;
  if (typeof key === "string") return key;
  if (typeof key === "number") return isUnsafeInteger(key) ? BigInt(key) : key;
  if (typeof key === "bigint") return Number.isSafeInteger(Number(key)) ? Number(key) : key;
  if (typeof key === "boolean" || Array.isArray(key)) return key;
  return isPlainObject(key) && !("toJSON" in key) ? key : normalizeKey(toJsonValue(key));
}

function toCanonicalText(key: unknown, depth: number): string {
  if (typeof key === "bigint") return String(key);
  // At the nesting limit, `encodeJson` reports a value that contains itself.
  if (typeof key !== "object" || key === null || depth === MAX_NESTING_DEPTH)
    return encodeJson(key);
  const format = (value: unknown) => toCanonicalText(normalizeKey(value), depth + 1);
  if (Array.isArray(key)) return `[${Array.from(key, format)}]`;
  const entries = Object.entries(key).map(
    ([name, value]) => `${encodeJson(name)}:${format(value)}`,
  );
  return `{${entries.sort()}}`;
}
