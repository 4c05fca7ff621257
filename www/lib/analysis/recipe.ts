// Validates recipes: settings that are saved as JSON and applied to another file.

import { getErrorMessage, StarfoldError } from "../error.ts";
import { type Source, withStep } from "../execution/source.ts";
import type { ReadOptions, Recipe, SourceReport } from "../generated/types.ts";
import { DEFINITIONS } from "../topics/validators.ts";
import { isPlainObject } from "../validation/arguments.ts";
import {
  arrayOf,
  boolean,
  createValidator,
  objectOf,
  oneOf,
  recordOf,
  string,
  type Validator,
  type Validators,
} from "../validation/validators.ts";
import { READ, validateScales } from "./read-options.ts";
import { READING } from "./reading.ts";
import { SELECTION } from "./selection.ts";

export const THEMES = recordOf(arrayOf(string));

const STEP: Validator = (name, step) => {
  const names = arrayOf(string);
  objectOf({
    explode: string,
    derive: string,
    from: string,
    length: boolean,
    drop: names,
    select: names,
  })(name, step);
  const keys = Object.keys(step as object).filter((key) => key !== "length");
  const isOneStep = ["explode", "derive from", "drop", "select"].includes(keys.sort().join(" "));
  createValidator("one of { explode }, { derive, from }, { drop } and { select }", () => isOneStep)(
    name,
    step,
  );
};

const VERSION = oneOf(1);

const RECIPE: Validators<Recipe> = {
  version: VERSION,
  read: objectOf(READ),
  steps: arrayOf(STEP),
  selection: SELECTION,
  ...READING,
  themes: THEMES,
  definitions: DEFINITIONS,
};

/** Parses JSON text or validates a value. Throws `invalid-recipe` with the invalid key's path. */
export function parseRecipe(source: unknown): Recipe {
  try {
    const recipe = parseIfText(source) as Recipe;
    // Another version may have other keys, so the version is the error to report.
    VERSION("recipe.version", recipe?.version);
    objectOf(RECIPE)("recipe", recipe);
    validateScales(recipe.read ?? {});
    return recipe;
  } catch (cause) {
    const prefix = cause instanceof SyntaxError ? "The recipe is not JSON: " : "";
    throw new StarfoldError("invalid-recipe", prefix + getErrorMessage(cause), { cause });
  }
}

/**
 * Whether JSON text or a value is meant as a recipe, valid or not: an object with a numeric
 * `version`, most of whose other keys are those of a recipe.
 */
export function isRecipe(source: unknown): boolean {
  let value: unknown;
  try {
    value = parseIfText(source);
  } catch {
    return false;
  }
  if (!isPlainObject(value) || typeof value.version !== "number") return false;
  const keys = Object.keys(value).filter((key) => key !== "version");
  return (
    keys.length === 0 || 2 * keys.filter((key) => Object.hasOwn(RECIPE, key)).length > keys.length
  );
}

/**
 * Adds the inferred scale and date order in `source` to `recipe`, so that another file is read the
 * same way. Values on which the files disagree are stored for each file.
 */
export function pinRecipe(recipe: Recipe, source: Pick<SourceReport, "files">): Recipe {
  const read: ReadOptions = structuredClone(recipe.read ?? {});
  for (const key of ["scale", "dayFirst", "yearFirst"] as const) {
    const files = source.files.filter(
      (file) => !file.productsOnly && file.options[key] !== undefined,
    );
    const isUniform = new Set(files.map((file) => JSON.stringify(file.options[key]))).size === 1;
    for (const { name, options } of files) {
      const pinned = { [key]: options[key] };
      if (isUniform) Object.assign(read, pinned);
      else read.files = { ...read.files, [name]: { ...read.files?.[name], ...pinned } };
    }
  }
  return Object.keys(read).length > 0 ? { ...recipe, read } : recipe;
}

/** The records after a recipe's steps and selection. */
export function applyRecipe(source: Source, recipe: Recipe): Source {
  const parsed = structuredClone(parseRecipe(recipe));
  return parsed.steps || parsed.selection ? withStep(source, { recipe: parsed }) : source;
}

function parseIfText(source: unknown): unknown {
  return typeof source === "string" ? JSON.parse(source.trim()) : source;
}
