// Removes the parts of a recipe that do not apply to a dataset, so that no view fails on them.
import { type Bag, col, type Recipe, type RecipeStep, StarfoldError } from "starfold";
import { formatStep } from "../format/steps.ts";
import type { Dataset } from "./dataset.ts";
import { listConditions, listFilteredFields, pruneSelection } from "./selection.ts";
import { splitSteps } from "./steps.ts";

/** The result of {@link fitRecipe}. */
export interface FittedRecipe {
  recipe: Recipe;
  /** The labels of the removed steps and filters. */
  removed: string[];
}

/** Drops each step and filter that reads a field or a role that `dataset` lacks at that point. */
export async function fitRecipe(recipe: Recipe, dataset: Dataset): Promise<FittedRecipe> {
  const applySteps = (steps: RecipeStep[]) => dataset.bag.apply({ version: 1, steps });
  const steps: RecipeStep[] = [];
  const removed: string[] = [];
  for (const step of recipe.steps ?? []) {
    const fitted = await fitStep(step, applySteps(steps));
    if (fitted) steps.push(fitted);
    else removed.push(formatStep(step));
  }

  const original = recipe.selection ?? {};
  const reviews = applySteps(splitSteps({ ...recipe, steps }, dataset).beforeSelection).perReview();
  const fields = await filterPresentFields(reviews, listFilteredFields(original));
  const selection = pruneSelection(original, fields, dataset);
  const kept = listConditions(selection, dataset).map(({ label }) => label);
  for (const { label } of listConditions(original, dataset)) {
    if (!kept.includes(label)) removed.push(label);
  }
  return {
    recipe: {
      ...recipe,
      steps: steps.length > 0 ? steps : undefined,
      selection: Object.keys(selection).length > 0 ? selection : undefined,
    },
    removed,
  };
}

async function fitStep(step: RecipeStep, records: Bag): Promise<RecipeStep | undefined> {
  if ("explode" in step) {
    return (await isApplicable(records.flatten(step.explode).count())) ? step : undefined;
  }
  const inputs = "derive" in step ? [step.from] : "drop" in step ? step.drop : step.select;
  const present = await filterPresentFields(records, inputs);
  if (present.length === 0) return undefined;
  if ("derive" in step) return step;
  return "drop" in step ? { drop: present } : { select: present };
}

async function filterPresentFields(records: Bag, paths: string[]): Promise<string[]> {
  const isPresent = await Promise.all(
    paths.map((path) => isApplicable(records.any(col(path).isNotNull()))),
  );
  return paths.filter((_, index) => isPresent[index]);
}

/** Whether `computation` finds the fields that it reads, with the types that it needs. */
async function isApplicable(computation: PromiseLike<unknown>): Promise<boolean> {
  try {
    await computation;
    return true;
  } catch (error) {
    const code = error instanceof StarfoldError && error.code;
    if (code === "unknown-field" || code === "wrong-type") return false;
    throw error;
  }
}

/** A sentence that lists the `removed` parts, or nothing if there are none. */
export function formatRemovedParts(removed: string[]): string {
  if (removed.length === 0) return "";
  return `Removed because the field is missing: ${removed.join("; ")}.`;
}
