// Recipes kept in localStorage, one for each file layout.
import { parseRecipe, pinRecipe, type Recipe } from "starfold";
import { listColumns, type Source } from "./dataset.ts";
import { mapSelection } from "./selection.ts";

const KEY_PREFIX = "starfold:recipe:";
/** A longer field value is treated as free text. */
const MAX_SAVED_VALUE_LENGTH = 60;

/** A storage key from the column names, hashed with FNV-1a: a first record can pass for a header. */
export function getLayoutKey(source: Source): string {
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(JSON.stringify(listColumns(source).sort()))) {
    hash = Math.imul(hash ^ byte, 0x01000193);
  }
  return KEY_PREFIX + (hash >>> 0).toString(16);
}

/** The recipe saved under `layoutKey`, if it is valid. */
export function loadSettings(layoutKey: string): Recipe | undefined {
  return withStorage((storage) => parseRecipe(storage.getItem(layoutKey)));
}

/** Saves `recipe` without review text. A recipe with no settings removes the entry. */
export function saveSettings(layoutKey: string, recipe: Recipe, source: Source): void {
  const safe = omitReviewText(recipe, source);
  const hasSettings = Object.values(safe).some(
    (value) => typeof value === "string" || Object.keys(value ?? {}).length > 0,
  );
  if (!hasSettings) forgetSettings(layoutKey);
  else
    withStorage((storage) => storage.setItem(layoutKey, JSON.stringify(pinRecipe(safe, source))));
}

/** Removes the entry under `layoutKey`, or all entries. */
export function forgetSettings(layoutKey?: string): void {
  withStorage((storage) => {
    for (const key of Object.keys(storage)) {
      if (layoutKey ? key === layoutKey : key.startsWith(KEY_PREFIX)) storage.removeItem(key);
    }
  });
}

/** Removes filters on the values of text fields, which quote reviews. */
function omitReviewText(recipe: Recipe, { fields }: Source): Recipe {
  const textPaths = [fields.text, fields.title].flatMap((path) => path?.split(" + ") ?? []);
  const getLeafName = (path: string) => path.split(".").at(-1);
  const isText = ([path, allowed]: [string, unknown[]]) =>
    textPaths.map(getLeafName).includes(getLeafName(path)) ||
    allowed.some((value) => String(value).length > MAX_SAVED_VALUE_LENGTH);
  const selection = mapSelection(recipe.selection ?? {}, (part) => ({
    ...part,
    values: Object.fromEntries(Object.entries(part.values ?? {}).filter((entry) => !isText(entry))),
  }));
  return { ...recipe, selection };
}

/** Storage can be blocked, full or corrupt. The app works without it. */
function withStorage<T>(operation: (storage: Storage) => T): T | undefined {
  try {
    return operation(localStorage);
  } catch {
    return undefined;
  }
}
