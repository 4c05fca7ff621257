// Operators that order records by a key. The engine does all comparisons.
import { type Computation, createQuery, foldOnHost } from "../execution/computation.ts";
import { Connection, type QueryResult } from "../execution/connection.ts";
import {
  type ComputeOptions,
  createHostSource,
  type Lineage,
  type Source,
  toEngineSource,
} from "../execution/source.ts";
import {
  BATCH_RECORDS,
  collectRecords,
  createResultSource,
  mapToTuples,
} from "../execution/udf.ts";
import { it } from "../expr/builders.ts";
import type { Expr } from "../expr/expr.ts";
import type { Getter } from "../expr/operand.ts";
import type { SortCursor } from "../generated/types.ts";
import { decodeBatch, decodeInSlices } from "../json.ts";
import { boolean, validateOptions } from "../validation/validators.ts";
import { createKeySource, findRow, isEngineKey, type KeyedRecord, TUPLE_KEY } from "./host-keys.ts";

/** The options of `bag.sortBy`. */
export interface SortOptions {
  /** Reverses the order of the keys of each type. Missing keys stay last. */
  descending?: boolean;
}

/** More than any result that fits in memory, and small enough for the engine's 32-bit integers. */
export const MAX_LIMIT = 2 ** 31;

/** Host records are ranked in chunks of at least this length, to amortize the engine call. */
const MIN_TOP_K_CHUNK = 8 * BATCH_RECORDS;

export function sortBy(source: Source, key: Getter, options: SortOptions): Source {
  validateOptions("sortBy", options, { descending: boolean });
  const { descending = false } = options;
  if (isEngineKey(source, key)) return sortInEngine(source, key, descending);
  const sortRows = async (rows: KeyedRecord[], options: ComputeOptions) =>
    (await sortKeyedRecords(source, rows, options, descending)).map(([, record]) => record);
  return createResultSource(source, foldKeyedRecords(source, key, sortRows));
}

function sortInEngine(source: Source, key: Expr, descending: boolean): Source {
  async function* readPages(options: ComputeOptions, jsonLines: boolean, maxCount = Infinity) {
    const limit = maxCount < MAX_LIMIT ? maxCount : null;
    const toQueries = (after: SortCursor | null) => [
      { sort: { key: key.node, descending, after, limit, jsonLines } },
    ];
    const connection = await Connection.open(toEngineSource(source), options, toQueries(null));
    try {
      let [after, pageOptions]: [SortCursor | null, ComputeOptions] = [null, options];
      do {
        const [page] = (await connection.runQueries(toQueries(after), pageOptions)) as [
          QueryResult<"sort">,
        ];
        yield page.records;
        // Every page evaluates the key on all records, and would report the same failures.
        [after, pageOptions] = [page.next, { ...options, onStray: undefined }];
      } while (after);
    } finally {
      await connection.close();
    }
  }
  const sorted = createHostSource(source, async function* (options, maxCount) {
    for await (const batch of readPages(options, false, maxCount)) yield* decodeInSlices(batch);
  });
  async function* jsonLines(options: ComputeOptions) {
    for await (const { bytes } of readPages(options, true)) yield bytes;
  }
  return { ...sorted, jsonLines, sortInput: source };
}

/** `rows` in the order of their keys. */
export async function sortKeyedRecords(
  lineage: Lineage,
  rows: KeyedRecord[],
  { signal }: ComputeOptions,
  descending = false,
): Promise<KeyedRecord[]> {
  if (rows.length < 2) return rows;
  const sorted = sortInEngine(createKeySource(lineage, rows), TUPLE_KEY, descending);
  return (await collectRecords(sorted).compute({ signal })).map((tuple) => findRow(rows, tuple));
}

export function groupby(source: Source, key: Getter): Source {
  if (isEngineKey(source, key)) return createResultSource(source, groupInEngine(source, key));
  async function groupRows(rows: KeyedRecord[], { signal }: ComputeOptions) {
    const groups = await groupInEngine(createKeySource(source, rows), TUPLE_KEY).compute({
      signal,
    });
    return (groups as [unknown, unknown[]][]).map(([engineKey, tuples]) => [
      engineKey === null ? null : findRow(rows, tuples[0])[0],
      tuples.map((tuple) => findRow(rows, tuple)[1]),
    ]);
  }
  return createResultSource(source, foldKeyedRecords(source, key, groupRows));
}

function groupInEngine(source: Source, key: Expr): Computation<unknown[]> {
  return createQuery(source, "groupby", key.node).map((batch) => [...decodeInSlices(batch)].flat());
}

/** The `k` records with the greatest keys. */
export function findTopRecords(source: Source, k: number, key: Getter): Computation<unknown[]> {
  if (isEngineKey(source, key))
    return createQuery(source, "topk", { k, key: key.node }).map(decodeBatch);
  async function truncate(rows: KeyedRecord[], { signal }: ComputeOptions) {
    const tuples = await findTopRecords(createKeySource(source, rows), k, TUPLE_KEY).compute({
      signal,
    });
    return tuples.map((tuple) => findRow(rows, tuple));
  }
  return foldOnHost(mapToTuples(source, [key, it]), (options) => {
    let rows: KeyedRecord[] = [];
    async function add(batch: unknown[]) {
      for (const row of batch) rows.push(row as KeyedRecord);
      if (rows.length > Math.max(2 * k, MIN_TOP_K_CHUNK)) rows = await truncate(rows, options);
    }
    return { add, finish: async () => (await truncate(rows, options)).map(([, record]) => record) };
  });
}

/** Collects each record with its key, and passes them all to `finish`. */
function foldKeyedRecords<T>(
  source: Source,
  key: Getter,
  finish: (rows: KeyedRecord[], options: ComputeOptions) => Promise<T>,
): Computation<T> {
  return foldOnHost(mapToTuples(source, [key, it]), (options) => {
    const batches: unknown[][] = [];
    return {
      add: (batch) => batches.push(batch),
      finish: () => finish(batches.flat() as KeyedRecord[], options),
    };
  });
}
