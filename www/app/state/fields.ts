// The fields that records can be grouped and filtered by.
import {
  col,
  type Expr,
  type Label,
  role,
  type Schema,
  type Selection,
  type Value,
} from "starfold";
import type { Dataset } from "./dataset.ts";
import { useQuery } from "./query.ts";
import { updateSelection } from "./selection.ts";
import { useSession } from "./session.ts";

/** A field, or a path into one, that holds scalar values. */
export interface Field {
  path: string;
  isNumeric: boolean;
}

/** The fields of the reviews, or of the records if they are not reviews. */
export function useFields() {
  const { stages, unfiltered } = useSession();
  return useQuery(["fields", stages.value.beforeSelection], () =>
    unfiltered.value
      .perReview()
      .schema()
      .map((schema) => listScalarFields(schema, "")),
  );
}

function listScalarFields({ fields }: Schema, prefix: string): Field[] {
  return fields.flatMap((field) => {
    const { integer, float, string, boolean, bigint } = field.types;
    const path = prefix + field.name;
    const hasScalars = integer + float + string + boolean + bigint > 0;
    const own = hasScalars ? [{ path, isNumeric: integer + float > string }] : [];
    return [...own, ...listScalarFields(field, `${path}.`)];
  });
}

/** The paths of `fields`, after the product's: that is read by role, whatever each file calls it. */
export function listFieldPaths(fields: Field[], { source }: Dataset): string[] {
  const paths = [source.fields.product, ...fields.map(({ path }) => path)];
  return [...new Set(paths)].filter((path) => path !== undefined);
}

/** The expression that reads the field at `path`, and its condition in a selection. */
export function createFieldAccessor(path: string, { source }: Dataset) {
  const isProduct = path === source.fields.product;
  return {
    isProduct,
    expr: (isProduct ? role("product") : col(path)) as Expr<Value>,
    getAllowed: ({ products, values = {} }: Selection) =>
      isProduct ? products : new Map(Object.entries(values)).get(path),
    /** `selection` with this field restricted to `allowed`; an empty list lifts the restriction. */
    setAllowed: (allowed: (Label | null)[], selection: Selection = {}): Selection =>
      updateSelection(
        selection,
        isProduct
          ? { products: allowed as Label[] }
          : { values: { ...selection.values, [path]: allowed } },
      ),
  };
}

/** A group key as a selection holds it. Lists and objects cannot be selected, and give undefined. */
export function toLabel(key: unknown): Label | null | undefined {
  if (typeof key === "bigint") return String(key);
  return typeof key === "object" && key !== null ? undefined : (key as Label | null);
}
