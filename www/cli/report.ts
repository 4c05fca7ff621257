// Renders the report as plain text.
import type { Problem, Report } from "../lib/index.ts";
import { renderAnalyses } from "./analysis-sections.ts";
import { formatProblem } from "./hints.ts";
import { type Cell, formatNumber, renderSection, toPercentCell } from "./terminal.ts";

const BAR_WIDTH = 30;
const MAX_LISTED_LINES = 5;
const MAX_LISTED_FIELDS = 30;
const SUMMARY_KEYS = ["count", "mean", "std", "min", "25%", "50%", "75%", "max"] as const;

/** Renders the whole report. Problems come last, so that they stay on screen when the command exits. */
export function renderReport(report: Report): string {
  return [
    renderHeadline(report),
    ...renderSection("Fields", [], Object.entries(report.fields)),
    ...renderMissingRolesHint(report),
    ...renderSection("Ratings", [], getRatingRows(report)),
    ...renderSection("Statistics", ["", ...SUMMARY_KEYS], getStatisticRows(report)),
    ...renderSection("Mean length", [], Object.entries(report.meanLength ?? {})),
    ...renderPhrases(report),
    ...renderAnalyses(report),
    ...renderSection("Problems", ["count", "where", "what"], getProblemRows(report)),
  ].join("\n\n");
}

function renderHeadline({ records, reviews, files, rejected, partial, threads }: Report): string {
  const formatCount = (count: number, noun: string) =>
    `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
  const readCount = files.reduce((sum, file) => sum + (file.productsOnly ? 0 : file.records), 0);
  const origin = readCount === records ? "" : ` (from ${formatNumber(readCount)} read)`;
  const nested = reviews === records ? "" : ` with ${formatCount(reviews, "review")}`;
  const line = `${formatCount(records, "record")}${origin}${nested}, ${formatNumber(rejected)} rejected, on ${formatCount(threads, "thread")}`;
  return partial
    ? `${line}\nPARTIAL: an input is truncated. The report covers the records before that point.`
    : line;
}

function renderMissingRolesHint({ fields, files }: Report): string[] {
  const names = [...new Set(files.flatMap(({ columns }) => columns))].slice(0, MAX_LISTED_FIELDS);
  if (fields.rating || fields.text || names.length === 0) return [];
  return renderSection(
    "No rating or text was found. Name one of these with --rating or --text",
    [],
    names.map((name) => [name]),
  );
}

function getRatingRows({ ratings }: Report): Cell[][] {
  const total = ratings.reduce((sum, { count }) => sum + count, 0);
  const maxCount = ratings.reduce((max, { count }) => Math.max(max, count), 0);
  return ratings.map(({ value, count }) => {
    const bar = "█".repeat(Math.round((count / maxCount) * BAR_WIDTH));
    return [String(value), count, toPercentCell(count / total), bar];
  });
}

function getStatisticRows({ describe }: Report): Cell[][] {
  return Object.entries(describe).map(([name, summary]) => [
    name,
    ...SUMMARY_KEYS.map((key) => summary[key]),
  ]);
}

function renderPhrases({ phrases }: Report): string[] {
  return (["all", "positive", "negative"] as const).flatMap((group) => {
    const rows = phrases[group].map(({ phrase, reviews }) => [reviews, phrase]);
    return renderSection(`Top phrases in ${group} reviews`, [], rows);
  });
}

/** Groups the problems by file and message, and lists the first line numbers of each group. */
function getProblemRows({ problems }: Report): Cell[][] {
  const groups = new Map<string, Problem & { lines: number[] }>();
  for (const problem of problems) {
    const key = JSON.stringify([problem.file, problem.message]);
    const merged = groups.get(key) ?? { ...problem, count: 0, lines: [] };
    merged.count += problem.count;
    if (problem.line && merged.lines.length < MAX_LISTED_LINES) merged.lines.push(problem.line);
    groups.set(key, merged);
  }
  return [...groups.values()].map(({ count, file, lines, ...problem }) => [
    count,
    lines.length > 0 ? `${file}:${lines}${count > lines.length ? ",…" : ""}` : file,
    formatProblem(problem),
  ]);
}
