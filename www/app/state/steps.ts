// The order in which a recipe's steps and selection apply.
import type { Recipe, RecipeStep } from "starfold";
import type { Dataset } from "./dataset.ts";
import { listFilteredFields } from "./selection.ts";

/** A recipe's steps, split at the selection. */
export interface StepStages {
  /** Keep each review exactly once. Filters and analyses see their result. */
  beforeSelection: RecipeStep[];
  /** Remove fields or repeat reviews. Only the table and exported rows see their result. */
  afterSelection: RecipeStep[];
}

const isUnder = (path: string, parent: string) => `${path}.`.startsWith(`${parent}.`);

/** The lists that enclose the reviews of every file: `a` and `a.b` for the role `a[].b[].text`. */
function listReviewLists({ source }: Dataset): string[] {
  const [first = [], ...others] = source.files
    .filter(({ productsOnly }) => !productsOnly)
    .map(({ options: { fields } }) => {
      const [path = ""] = (fields?.text || fields?.rating || "").split(" + ");
      const segments = path.split("[]").slice(0, -1);
      return segments.map((_, index) => segments.slice(0, index + 1).join(""));
    });
  return first.filter((list) => others.every((lists) => lists.includes(list)));
}

/** Assigns each step to a stage. Steps keep their order within a stage. */
export function splitSteps({ steps = [], selection = {} }: Recipe, dataset: Dataset): StepStages {
  const reviewLists = listReviewLists(dataset);
  const beforeSelection: RecipeStep[] = [];
  let afterSelection: RecipeStep[] = [];
  const rowOnlyFields: string[] = [];
  const isRowOnly = (path: string) => rowOnlyFields.some((field) => isUnder(path, field));
  for (const step of steps) {
    if ("drop" in step || "select" in step) {
      afterSelection.push(step);
      continue;
    }
    const field = "explode" in step ? step.explode : step.derive;
    const repeatsReviews = "explode" in step && dataset.hasReviews && !reviewLists.includes(field);
    if (repeatsReviews || ("derive" in step && isRowOnly(step.from))) {
      afterSelection.push(step);
      rowOnlyFields.push(field);
    } else {
      beforeSelection.push(step);
      if ("derive" in step) afterSelection = afterSelection.map((other) => keepField(other, field));
    }
  }
  // A recipe from elsewhere may filter on flattened items, which must then exist first.
  return listFilteredFields(selection).some(isRowOnly)
    ? splitSteps({ version: 1, steps }, { ...dataset, hasReviews: false })
    : { beforeSelection, afterSelection };
}

/** Changes a projection so that it keeps `field`, which was derived after it. */
function keepField(step: RecipeStep, field: string): RecipeStep {
  if ("select" in step) return { select: [...new Set([...step.select, field])] };
  return "drop" in step ? { drop: step.drop.filter((name) => name !== field) } : step;
}

/** The fields that hold one item of a flattened list. */
export function listFlattenedFields({ steps = [] }: Recipe): string[] {
  return steps.flatMap((step) => ("explode" in step ? step.explode : []));
}
