// Validates the read options of `open` and of a recipe.

import type { Fields, ReadOptions, ScaleOptions } from "../generated/types.ts";
import { invalidOptionError } from "../validation/arguments.ts";
import {
  boolean,
  finiteNumber,
  integerUpTo,
  numberBetween,
  objectOf,
  oneOf,
  recordOf,
  string,
  type Validator,
} from "../validation/validators.ts";

const FILE_OPTIONS = {
  fields: objectOf<Fields>({
    rating: string,
    text: string,
    title: string,
    time: string,
    product: string,
    user: string,
    helpful: string,
    votes: string,
    version: string,
  }),
  scale: objectOf<ScaleOptions>({
    min: finiteNumber,
    max: finiteNumber,
    negativeUpTo: finiteNumber,
    positiveFrom: finiteNumber,
  }),
  dayFirst: boolean,
  yearFirst: boolean,
  helpfulAbove: numberBetween(0, 1),
  format: oneOf("csv", "json", "jsonl", "python", "key-value", "lines", "text"),
  encoding: string,
  delimiter: string,
  header: boolean,
  quoted: boolean,
  backslashes: boolean,
  skipLines: integerUpTo(),
  recordsAt: string,
};

/** The validator for each of `open`'s read options. */
export const READ: Record<keyof ReadOptions, Validator> = {
  ...FILE_OPTIONS,
  files: recordOf(objectOf(FILE_OPTIONS)),
  blocksize: integerUpTo(2 ** 32 - 1),
  cache: boolean,
};

/** Throws if no rating could be on a scale of `options`. The engine checks the inferred parts. */
export function validateScales({ scale, files = {} }: ReadOptions): void {
  for (const options of [{ scale }, ...Object.values(files)]) {
    const { min = -Infinity, max = Infinity, negativeUpTo, positiveFrom } = options.scale ?? {};
    if (min >= max) throw invalidOptionError("scale.max", `above the lowest rating (${min})`, max);
    if ((negativeUpTo ?? -Infinity) > (positiveFrom ?? Infinity)) {
      const expected = `at least the highest negative rating (${negativeUpTo})`;
      throw invalidOptionError("scale.positiveFrom", expected, positiveFrom);
    }
    for (const [name, threshold = -Infinity] of Object.entries({ negativeUpTo, positiveFrom })) {
      if (threshold > max)
        throw invalidOptionError(`scale.${name}`, `at most the highest rating (${max})`, threshold);
    }
    if ((positiveFrom ?? Infinity) < min) {
      const expected = `at least the lowest rating (${min})`;
      throw invalidOptionError("scale.positiveFrom", expected, positiveFrom);
    }
  }
}
