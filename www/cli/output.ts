// Runs a command and renders its result in the chosen format.
import { asStarfoldError, getErrorMessage } from "../lib/error.ts";
import {
  analyze,
  type Bag,
  fromSequence,
  open,
  type Progress,
  parseRecipe,
  type Recipe,
  type Report,
  type ReportOptions,
} from "../lib/index.ts";
import type { Command } from "./command.ts";
import { renderReport } from "./report.ts";
import { escapeControls, formatJson } from "./terminal.ts";

type ProgressCallback = (progress: Progress) => void;

const PROBLEM_COLUMNS = ["file", "line", "code", "message", "excerpt", "count"];

export async function renderOutput(
  { inputs, options, format, areTopicsOptional }: Command,
  onProgress: ProgressCallback,
): Promise<string> {
  const formatReport = (report: Report) =>
    `${format === "json" ? formatJson(report) : renderReport(report)}\n`;
  const isReport = format === "text" || format === "json";
  if (isReport && !areTopicsOptional)
    return formatReport(await analyze(inputs, { ...options, onProgress }));

  const { recipe: text, textRules, language, include, phrases, ...openOptions } = options;
  const saved = parseRecipe(text ?? { version: 1 });
  const recipe = {
    ...saved,
    textRules: textRules ?? saved.textRules,
    language: language ?? saved.language,
  };
  const bag = await open(inputs, { ...recipe.read, ...openOptions });
  try {
    if (isReport) {
      const reportOptions = { recipe: saved, textRules, language, include, phrases };
      return formatReport(await computeWithOptionalTopics(bag, reportOptions, onProgress));
    }
    const output =
      format === "html"
        ? await renderHtml(bag, recipe, onProgress)
        : await renderProblems(bag, options, onProgress);
    // A file keeps the exact text, but a terminal must not receive control characters.
    return process.stdout.isTTY ? output.split(/\r?\n/).map(escapeControls).join("\n") : output;
  } finally {
    await bag.close();
  }
}

/** Omits the topics, with a warning, if the language of the reviews has no topic model. */
async function computeWithOptionalTopics(
  bag: Bag,
  options: ReportOptions,
  onProgress: ProgressCallback,
): Promise<Report> {
  try {
    return await bag.report(options).compute({ onProgress });
  } catch (error) {
    if (asStarfoldError(error)?.code !== "load-failed") throw error;
    const include = options.include?.filter((name) => name !== "topics");
    const report = await bag.report({ ...options, include }).compute({ onProgress });
    console.error(`starfold: topics are omitted. ${escapeControls(getErrorMessage(error))}`);
    return report;
  }
}

async function renderHtml(bag: Bag, recipe: Recipe, onProgress: ProgressCallback): Promise<string> {
  await bag.source().compute({ onProgress });
  // `starfold/report` is built next to the command, and only this format needs it.
  const renderer: typeof import("../report/index.ts") = await import(
    new URL("./report.js", import.meta.url).href
  );
  return renderer.renderReport(bag, { recipe });
}

/** CSV with the byte-order mark that Excel needs. */
async function renderProblems(
  bag: Bag,
  { threads, memoryBudget }: Command["options"],
  onProgress: ProgressCallback,
) {
  const problems = await bag.problems().compute({ onProgress });
  const rows = problems.map((problem) => ({ line: null, excerpt: null, ...problem }));
  const csv = fromSequence(rows, { threads, memoryBudget }).toCsv({ columns: PROBLEM_COLUMNS });
  return `\ufeff${await new Response(csv).text()}`;
}
