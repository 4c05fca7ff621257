// Validates the options of a report. The engine assembles it.

import { Computation, createQuery } from "../execution/computation.ts";
import { getInputSource, type Source, withoutSort } from "../execution/source.ts";
import type { Include, Reading, Recipe, Report, SourceReport, Themes } from "../generated/types.ts";
import {
  anyValue,
  arrayOf,
  integerUpTo,
  oneOf,
  type Validators,
} from "../validation/validators.ts";
import { INCLUDES } from "./includes.ts";
import { parseOptions } from "./reading.ts";
import { parseRecipe, THEMES } from "./recipe.ts";

/** The result of each analysis that a report can include. */
export type Includes = Required<Pick<Report, Include>>;

/** The options of `bag.report`. */
export interface ReportOptions extends Reading {
  /** Further analyses, each with its default options. */
  include?: readonly Include[];
  /** Themes to count. */
  themes?: Themes;
  /** The length of each list of phrases: 20 by default, and 0 to skip them. */
  phrases?: number;
  /** Saved settings, as an object or JSON text. The other options take precedence. */
  recipe?: Recipe | string;
}

export const REPORT_OPTIONS: Validators<Omit<ReportOptions, keyof Reading>> = {
  include: arrayOf(oneOf(...INCLUDES)),
  themes: THEMES,
  phrases: integerUpTo(),
  recipe: anyValue,
};

export function createReport(input: Source, options: ReportOptions): Computation<Report> {
  const source = withoutSort(input);
  const reading = parseOptions("report", options, REPORT_OPTIONS);
  const { include = [], themes, phrases } = options;
  // Of a recipe that is passed as the options, the report also takes the topic definitions.
  const { definitions } = options as Partial<Recipe>;
  const recipe = parseRecipe(
    options.recipe === undefined ? { version: 1, definitions } : options.recipe,
  );
  const request = structuredClone({
    ...reading,
    include: [...include],
    themes,
    phrases,
    recipe,
    now: Date.now(),
  });
  const report = createQuery(source, "report", request);
  const inputs = getInputSource(source);
  if (inputs === source) return report;
  // After a user function, the engine reads its results. Only the inputs know about the files.
  return Computation.all<SourceReport>([createQuery(inputs, "source", null), report]).map(
    (results) => {
      const [{ rejected, partial, problems, files }, report] = results as [SourceReport, Report];
      return { ...report, rejected, partial, problems, files };
    },
  );
}
