import type { RecipeStep } from "starfold";

/** The label of a step. */
export function formatStep(step: RecipeStep): string {
  if ("explode" in step) return `Flatten ${step.explode}`;
  if ("drop" in step) return `Drop ${step.drop.join(", ")}`;
  if ("select" in step) return `Keep ${step.select.join(", ")}`;
  return `${step.derive} = ${step.length ? "length of " : ""}${step.from}`;
}
