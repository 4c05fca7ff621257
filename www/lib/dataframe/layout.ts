// Infers the columns of a table from its records.

import { StarfoldError } from "../error.ts";
import { type Computation, createQuery } from "../execution/computation.ts";
import { Connection } from "../execution/connection.ts";
import {
  buildPlan,
  type ComputeOptions,
  type Source,
  type Step,
  toEngineSource,
  withPlan,
} from "../execution/source.ts";
import { it } from "../expr/builders.ts";
import { max, min } from "../expr/reducers.ts";
import type { Plan, Schema } from "../generated/types.ts";
import { aggregate } from "../operators/statistics.ts";
import { select } from "../operators/steps.ts";

/** Bounds the size of the sparse table that results from records with ids as keys. */
export const MAX_COLUMNS = 16_384;

/** The name of the one column of records that are neither objects nor lists. */
export const VALUE_COLUMN = "value";

/** Records that are all objects, and the union of their fields. */
export interface Layout {
  source: Source;
  fields: Schema[];
}

/** Lists get a column for each position, and scalars a single column. */
export async function inferLayout(source: Source, options: ComputeOptions): Promise<Layout> {
  const { count, types, fields, values } = await createQuery(source, "schema", null).compute(
    options,
  );
  if (values) throw tableLimitError();
  if (count === 0) return { source, fields: await inferUnfilteredFields(source, options) };
  if (types.object === count - types.null && types.object > 0) return { source, fields };
  if (types.list !== count - types.null || types.list === 0) {
    if (types.object === 0) return inferLayout(select(source, [{ [VALUE_COLUMN]: it }]), options);
    const message = `A table needs records of one type, but only ${types.object} of ${count} are objects.`;
    throw new StarfoldError("wrong-type", message);
  }
  const { longest } = await getLengthRange(source).compute(options);
  const positions = Array.from({ length: longest }, (_, index) => `${index}`);
  return inferLayout(select(source, positions), options);
}

/** The fields that the records would have without any filter, for an empty result. */
export async function inferUnfilteredFields(
  source: Source,
  options: ComputeOptions,
): Promise<Schema[]> {
  const all = withPlan(source, removeFilters);
  const [schema, { files }] = [
    await createQuery(all, "schema", null).compute(options),
    await createQuery(all, "source", null).compute(options),
  ];
  // A file can consist of only a header.
  const isUntransformed = schema.count === 0 && "dataset" in buildPlan(all);
  const header = new Set(isUntransformed ? files.flatMap(({ columns }) => columns) : []);
  return [...schema.fields, ...[...header].map((name) => ({ ...schema, name }))];
}

function removeFilters(plan: Plan): Plan {
  if ("choose" in plan) return removeFilters(plan.choose[0]);
  if ("concat" in plan) return { concat: plan.concat.map(removeFilters) };
  if ("dataset" in plan || "join" in plan) return plan;
  const steps = plan.then[1].flatMap((step): Step[] => {
    if (typeof step === "string") return [step];
    if ("where" in step) return ["reviews"];
    if ("recipe" in step) return [{ recipe: { ...step.recipe, selection: undefined } }];
    return "filter" in step || "recordsWhere" in step ? [] : [step];
  });
  return buildPlan({ base: () => removeFilters(plan.then[0]), steps });
}

/** The minimum and maximum length of records that are lists. */
export function getLengthRange(source: Source) {
  const extremes = { shortest: min(it.length()), longest: max(it.length()) };
  return aggregate(source, extremes) as Computation<Record<keyof typeof extremes, number>>;
}

/** Lets `use` run several passes while the pipeline's user functions run only once. */
export async function withMaterialized<T>(
  source: Source,
  options: ComputeOptions,
  use: (materialized: Source) => Promise<T>,
): Promise<T> {
  const connection = await Connection.open(toEngineSource(source), options);
  try {
    return await use(connection.source);
  } finally {
    await connection.close();
  }
}

export function tableLimitError(limit = `${MAX_COLUMNS} columns`): StarfoldError {
  const message = `The table would have over ${limit}. Select fewer fields or records first.`;
  return new StarfoldError("limit-exceeded", message);
}
