// Recovery when read options do not fit the input.
import { type ReadOptions, StarfoldError } from "starfold";
import { formatError } from "../format/errors.ts";
import { type Dataset, listColumns } from "./dataset.ts";

type Load = (read?: ReadOptions) => Promise<Dataset>;

/** A dataset, the options that it was read with, and why they differ from those requested. */
export interface LoadResult {
  dataset: Dataset;
  read?: ReadOptions;
  warning?: string;
}

/** Loads new input with `read`, or with detected options if that fails. */
export async function loadOrDetect(load: Load, read: ReadOptions | undefined): Promise<LoadResult> {
  try {
    return { dataset: await load(read), read };
  } catch (error) {
    if (!read || !(error instanceof StarfoldError) || error.code === "cancelled") throw error;
    const warning = `The recipe’s read options do not fit, and were skipped. ${formatError(error)}`;
    return { dataset: await load(), warning };
  }
}

/**
 * Loads the input of `previous` with `read`. Another encoding or dialect can rename the columns:
 * the overrides in `fields` then follow their column index, or are dropped if the count changed.
 */
export async function reloadWithRenamedFields(
  load: Load,
  read: ReadOptions | undefined,
  previous: Dataset,
): Promise<LoadResult> {
  try {
    return { dataset: await load(read), read };
  } catch (error) {
    if (!read || !(error instanceof StarfoldError) || error.code !== "unknown-field") throw error;
    const withoutFields = mapFieldOverrides(read, () => undefined);
    const dataset = await load(withoutFields);
    const oldColumns = listColumns(previous.source);
    const newColumns = listColumns(dataset.source);
    let isComplete = oldColumns.length === newColumns.length;
    const renamed = mapFieldOverrides(read, (name) => {
      const newName = name && newColumns[oldColumns.indexOf(name)];
      isComplete &&= newName !== undefined;
      return newName;
    });
    if (!isComplete) {
      const warning = `The chosen fields do not fit, and were detected again. ${formatError(error)}`;
      return { dataset, read: withoutFields, warning };
    }
    await dataset.bag.close();
    return { dataset: await load(renamed), read: renamed };
  }
}

/** Replaces each field name in `read` and its `files`. An undefined name removes the override. */
function mapFieldOverrides(
  read: ReadOptions,
  rename: (name: string) => string | undefined,
): ReadOptions {
  const fields = Object.entries(read.fields ?? {})
    .map(([role, name]) => [role, rename(name)])
    .filter(([, name]) => name !== undefined);
  const files = Object.entries(read.files ?? {}).map(([name, options = {}]) => [
    name,
    mapFieldOverrides(options, rename),
  ]);
  return {
    ...read,
    fields: fields.length > 0 ? Object.fromEntries(fields) : undefined,
    files: files.length > 0 ? Object.fromEntries(files) : undefined,
  };
}
