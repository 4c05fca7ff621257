// Resolves the positional arguments to inputs.
import { existsSync, readFileSync, statSync } from "node:fs";
import { sep } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { type Input, isRecipe } from "../lib/index.ts";

const MAX_RECIPE_BYTES = 8 << 20;

/**
 * Expands a glob that the shell left alone, as Windows shells and quotes do. An existing path is
 * never a glob, and a glob without matches is kept so that the error names it.
 */
export function expandArgument(argument: string): Input[] {
  if (argument === "-") return [process.stdin];
  if (/^https?:\/\//.test(argument) && URL.canParse(argument)) return [new URL(argument)];
  const pattern = argument.replaceAll(sep, "/");
  if (existsSync(argument) || !isDynamicPattern(pattern)) return [argument];
  const paths = globSync(pattern, { onlyFiles: false, expandDirectories: false }).sort();
  // A matched directory is read whole, so the matches inside it would be read twice.
  const outermost: string[] = [];
  for (const path of paths) {
    const previous = outermost.at(-1);
    if (!(previous?.endsWith("/") && path.startsWith(previous))) outermost.push(path);
  }
  return outermost.length > 0 ? outermost : [argument];
}

/** Whether `input` is the path of a JSON file that contains a recipe. */
export function isRecipeFile(input: Input): input is string {
  if (typeof input !== "string" || !/\.json$/i.test(input)) return false;
  try {
    const stats = statSync(input);
    return (
      stats.isFile() && stats.size <= MAX_RECIPE_BYTES && isRecipe(readFileSync(input, "utf8"))
    );
  } catch {
    // Opening it as an input reports the cause.
    return false;
  }
}
