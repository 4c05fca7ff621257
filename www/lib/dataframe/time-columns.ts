// Finds the datetime columns of records that the engine produces.
import {
  type ComputeOptions,
  isEngineOnly,
  isHostSource,
  type Source,
} from "../execution/source.ts";
import { readParts } from "../execution/stream.ts";
import type { Schema } from "../generated/types.ts";
import { decodeBatch } from "../json.ts";
import { toTimestamp } from "./datetime.ts";

/**
 * The fields that an expression defines as times, and those of `fields` whose values are all UTC
 * timestamps. Reads only until every text field is ruled out, which is usually one partition.
 */
export async function findTimeColumns(
  source: Source,
  fields: Schema[],
  { signal }: ComputeOptions,
): Promise<string[]> {
  const isText = ({ count, types }: Schema) =>
    types.string > 0 && types.string === count - types.null;
  const candidates = new Set(fields.filter(isText).map(({ name }) => name));
  const derived = new Set<string>();
  const columns = { names: [...candidates], utf8: false };
  let recordCount = 0;
  for await (const [part] of readParts(source, { columns }, { signal })) {
    recordCount += part.count;
    // Records that are too sparse for columns keep their text.
    if (!part.columns && part.count > 0) candidates.clear();
    for (const { name, series, isTime } of part.columns ?? []) {
      if (isTime) derived.add(name);
      const values =
        series && candidates.has(name) && "values" in series ? decodeBatch(series.values) : [];
      if (values.some((value) => value !== null && toTimestamp(value) === undefined))
        candidates.delete(name);
    }
    if (candidates.size === 0) break;
  }
  return recordCount > 0 ? [...derived, ...candidates] : [];
}

/** A sort writes its records as JSON, so only its input knows which numbers are times. */
export async function findSortedTimeColumns(
  source: Source,
  options: ComputeOptions,
): Promise<string[]> {
  return isHostSource(source) && source.sortInput && isEngineOnly(source.sortInput)
    ? findTimeColumns(source.sortInput, [], options)
    : [];
}
