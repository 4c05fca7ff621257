// The hash join. The engine matches the keys, by the equality of `eq`.
import {
  buildPlan,
  createHostSource,
  type Source,
  toEngineSource,
  withStep,
} from "../execution/source.ts";
import { readBatches, toHostSource } from "../execution/stream.ts";
import { BATCH_RECORDS, collectRecords, mapToTuples } from "../execution/udf.ts";
import { it, list } from "../expr/builders.ts";
import type { Expr } from "../expr/expr.ts";
import type { Getter } from "../expr/operand.ts";
import type { JoinType } from "../generated/types.ts";
import { oneOf, validateOptions } from "../validation/validators.ts";
import { createKeySource, findRow, isEngineKey, type KeyedRecord, TUPLE_KEY } from "./host-keys.ts";

/** The options of `bag.join`. */
export interface JoinOptions {
  /** `"left"` keeps a record that has no match, paired with null. The default is `"inner"`. */
  how?: JoinType;
}

type Keys<K> = readonly [key: K, tableKey: K];

/**
 * `[match, record]` for each record and each of its matches in `table`, which is held in memory.
 */
export function join(
  source: Source,
  table: Source,
  [key, tableKey]: Keys<Getter>,
  options: JoinOptions,
): Source {
  validateOptions("join", options, { how: oneOf("inner", "left") });
  const { how = "inner" } = options;
  return isEngineKey(source, key) && isEngineKey(table, tableKey)
    ? joinInEngine(source, table, [key, tableKey], how)
    : joinHostRecords(source, table, [key, tableKey], how);
}

function joinInEngine(
  source: Source,
  table: Source,
  [key, tableKey]: Keys<Expr>,
  how: JoinType,
): Source {
  const input = toEngineSource(source);
  // The key is evaluated first, where the table's own roles and column types apply.
  const keyedTable = toHostSource(withStep(table, { map: list(tableKey, it).node }));
  const join = { key: key.node, tableKey: it.at(0).node, tableRecord: it.at(1).node, how };
  return {
    ...input,
    tables: [...(input.tables ?? []), keyedTable],
    base: (getDatasetId) => ({
      join: [buildPlan(input, getDatasetId), { dataset: getDatasetId(keyedTable) }, join],
    }),
    steps: [],
  };
}

function joinHostRecords(
  source: Source,
  table: Source,
  [key, tableKey]: Keys<Getter>,
  how: JoinType,
): Source {
  return createHostSource(source, async function* (options) {
    const { signal } = options;
    const keyedTable = collectRecords(mapToTuples(table, [tableKey, it]));
    const tableRows = (await keyedTable.compute({
      ...options,
      onProgress: undefined,
    })) as KeyedRecord[];
    const tableKeys = createKeySource(source, tableRows);
    // Each chunk sends the table's keys again, so a chunk is at least as long as the table.
    const batches = readBatches(mapToTuples(source, [key, it]), options);
    for await (const chunk of mergeBatches(batches, Math.max(tableRows.length, BATCH_RECORDS))) {
      const rows = chunk as KeyedRecord[];
      const pairs = joinInEngine(
        createKeySource(source, rows),
        tableKeys,
        [TUPLE_KEY, TUPLE_KEY],
        how,
      );
      let previous: KeyedRecord | undefined;
      const toPair = ([match, tuple]: unknown[]) => {
        const row = findRow(rows, tuple);
        const record = row === previous ? cloneRecord(row[1]) : row[1];
        previous = row;
        return [match && cloneRecord(findRow(tableRows, match)[1]), record];
      };
      yield ((await collectRecords(pairs).compute({ signal })) as unknown[][]).map(toPair);
    }
  });
}

async function* mergeBatches(batches: AsyncIterable<unknown[]>, minLength: number) {
  let merged: unknown[] = [];
  for await (const batch of batches) {
    for (const record of batch) merged.push(record);
    if (merged.length < minLength) continue;
    yield merged;
    merged = [];
  }
  if (merged.length > 0) yield merged;
}

/** Pairs share no object, so that a function may mutate one. Flat rows skip the slow clone. */
function cloneRecord(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const isFlat = Object.values(value).every((field) => typeof field !== "object" || !field);
  const isRow = Object.getPrototypeOf(value) === Object.prototype;
  return isFlat && isRow ? { ...value } : structuredClone(value);
}
