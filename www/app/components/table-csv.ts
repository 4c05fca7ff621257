// CSV downloads. The package's writer guards formulas; Excel needs the byte-order mark for UTF-8.
import { type Bag, type EngineOptions, fromSequence, type Schema } from "starfold";
import { readStream } from "../state/download.ts";

/** Writes the columns that have a `value`. A repeated column name gets a numeric suffix. */
export function writeTableCsv<Row>(
  rows: readonly Row[],
  columns: { name: string; value?(row: Row): unknown }[],
  engine: EngineOptions,
): Promise<Blob> {
  const getters = new Map<string, (row: Row) => unknown>();
  for (const { name, value } of columns) {
    let header = name;
    for (let suffix = 2; getters.has(header); suffix++) header = `${name} (${suffix})`;
    if (value) getters.set(header, value);
  }
  const toRecord = (row: Row) =>
    Object.fromEntries([...getters].map(([header, getValue]) => [header, getValue(row) ?? null]));
  const options = { bom: true, columns: rows.length > 0 ? [...getters.keys()] : undefined };
  return readStream(fromSequence(rows.map(toRecord), engine).toCsv(options));
}

/** Writes `records`, with a column for each key of the objects in `expandedFields`. */
export async function writeRecordsCsv(records: Bag, expandedFields: string[] = []): Promise<Blob> {
  const listColumns = ({ name, fields, count, types }: Schema) =>
    expandedFields.includes(name) && fields.length > 0 && types.object + types.null === count
      ? fields.map((field) => `${name}.${field.name}`)
      : [name];
  const fields = expandedFields.length > 0 ? (await records.schema()).fields : [];
  const columns = fields.length > 0 ? fields.flatMap(listColumns) : undefined;
  return readStream(records.toCsv({ bom: true, columns }));
}
