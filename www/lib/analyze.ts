import { parseOptions, READING } from "./analysis/reading.ts";
import { parseRecipe } from "./analysis/recipe.ts";
import { REPORT_OPTIONS, type ReportOptions } from "./analysis/report.ts";
import { type Inputs, type OpenOptions, open } from "./bag/open.ts";
import type { ComputeOptions } from "./execution/source.ts";
import type { Report } from "./generated/types.ts";

/** The options of `open`, `report` and `compute` together. */
export interface AnalyzeOptions extends OpenOptions, ReportOptions, ComputeOptions {}

/** The report on one or more review files. */
export async function analyze(inputs: Inputs, options: AnalyzeOptions = {}): Promise<Report> {
  const recipe = parseRecipe(options.recipe === undefined ? { version: 1 } : options.recipe);
  const entries = Object.entries(options).filter(([, value]) => value !== undefined);
  const isForReport = ([key]: [string, unknown]) => key in REPORT_OPTIONS || key in READING;
  const reportOptions = Object.fromEntries(entries.filter(isForReport));
  const openOptions = Object.fromEntries(entries.filter((entry) => !isForReport(entry)));
  // Before `open`, which may consume a stream.
  parseOptions("analyze", reportOptions, REPORT_OPTIONS);
  // The default report reads its input once, so caching it would only cost time and memory.
  const { include, themes = recipe.themes } = options;
  const cache = Boolean(include?.length || themes || recipe.selection);
  const bag = await open(inputs, { cache, ...recipe.read, ...openOptions });
  try {
    return await bag.report(reportOptions).compute(options);
  } finally {
    await bag.close();
  }
}
