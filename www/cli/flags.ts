import { INCLUDES } from "../lib/analysis/includes.ts";
import { renderTable } from "./terminal.ts";

interface Flag {
  type: "string" | "boolean";
  short?: string;
  multiple?: boolean;
  /** The placeholder for the flag's value in `--help`. */
  value?: string;
  description: string;
}

const booleanFlag = (description: string) => ({ type: "boolean", description }) as const;
const stringFlag = (value: string, description: string) =>
  ({ type: "string", value, description }) as const;

const REPORT_FLAGS = {
  json: booleanFlag("Print the report as JSON"),
  html: booleanFlag("Print the brief as an HTML document"),
  problems: booleanFlag("Print every problem and rejected record as CSV"),
  include: {
    ...stringFlag("NAME,...", "Add analyses, or `all` of them (see below)"),
    multiple: true,
  },
  recipe: stringFlag("FILE", "Repeat an analysis that was saved from the app"),
  phrases: stringFlag("N", "List this many phrases (20); 0 skips them"),
  "text-rules": stringFlag("default|nltk", "Find phrases by Starfold's rules, or as NLTK does"),
  language: stringFlag("CODE", "Use this language's stopwords, such as de"),
} as const;

const PARSING_FLAGS = {
  format: stringFlag("NAME", "csv, json, jsonl, python, key-value, lines or text"),
  encoding: stringFlag("LABEL", "Such as utf-8 or windows-1252"),
  delimiter: stringFlag("CHAR", "What separates cells; `tab` for a tab"),
  header: booleanFlag("The first row names the columns (or --no-header)"),
  quoted: booleanFlag("Cells may be in quotes (or --no-quoted)"),
  backslashes: booleanFlag('A quote inside quotes is written \\" (or --no-backslashes)'),
  "records-at": stringFlag("PATH", "Where the records are in a JSON document"),
  "day-first": booleanFlag("03/04 is in April (or --no-day-first)"),
  "year-first": booleanFlag("24.01.05 is in 2024 (or --no-year-first)"),
} as const;

/** The flags that assign a field to a role. */
export const ROLE_FLAGS = {
  rating: stringFlag("FIELD", "The stars, score or label"),
  text: stringFlag("FIELD", "The review"),
  title: stringFlag("FIELD", "Its headline"),
  time: stringFlag("FIELD", "When it was written"),
  product: stringFlag("FIELD", "The product id"),
  user: stringFlag("FIELD", "Who wrote it"),
  helpful: stringFlag("FIELD", "How many found it helpful"),
  votes: stringFlag("FIELD", "How many voted on that"),
  "version-field": stringFlag("FIELD", "The version of the product or app"),
} as const;

const SCALE_FLAGS = {
  scale: stringFlag("MIN..MAX", "The range of the ratings, such as 1..10"),
  "negative-up-to": stringFlag("N", "The highest negative rating"),
  "positive-from": stringFlag("N", "The lowest positive rating"),
  "helpful-above": stringFlag("SHARE", "The share of votes above which a review is helpful (0.75)"),
} as const;

const RUNTIME_FLAGS = {
  models: stringFlag("DIR", "Load the topic models of other languages from here"),
  threads: stringFlag("N", "Compute on this many threads (one per core)"),
  "memory-budget": stringFlag("SIZE", "Keep this much in memory, such as 512MB or 1GB"),
  help: { ...booleanFlag("Print this help"), short: "h" },
  version: booleanFlag("Print the version"),
} as const;

/** All flags, as the `options` of `parseArgs`. */
export const FLAGS = {
  ...REPORT_FLAGS,
  ...PARSING_FLAGS,
  ...ROLE_FLAGS,
  ...SCALE_FLAGS,
  ...RUNTIME_FLAGS,
};

/** Renders the output of `--help`. */
export function renderHelp(): string {
  const sections: Record<string, Record<string, Flag>> = {
    Report: REPORT_FLAGS,
    "Parsing (inferred by default)": PARSING_FLAGS,
    'Fields (inferred by default; "" for none)': ROLE_FLAGS,
    "Ratings and votes": SCALE_FLAGS,
    Runtime: RUNTIME_FLAGS,
  };
  const toRows = (section: Record<string, Flag>) =>
    Object.entries(section).map(([name, { value = "", description }]) => [
      `--${name} ${value}`.padEnd(26),
      description,
    ]);
  return [
    "Usage: starfold FILE... [options]",
    "Prints the counts, statistics and top phrases of review files.\n" +
      "A FILE is a file, a directory, a glob, a URL, or - for standard input.",
    ...Object.entries(sections).map(
      ([title, section]) => `${title}\n${renderTable(toRows(section))}`,
    ),
    `Analyses: ${INCLUDES.join(", ")}`,
    "Exit status: 0 with a report, 1 on failure, 2 for wrong usage, 130 if interrupted.",
  ].join("\n\n");
}
