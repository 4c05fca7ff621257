import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { INCLUDES } from "../lib/analysis/includes.ts";
import { getErrorMessage } from "../lib/error.ts";
import type { AnalyzeOptions, Input } from "../lib/index.ts";
import { invalidArgumentError } from "../lib/validation/arguments.ts";
import { FLAGS, ROLE_FLAGS } from "./flags.ts";
import { expandArgument, isRecipeFile } from "./inputs.ts";

/** A parsed command line. */
export interface Command {
  inputs: Input[];
  options: AnalyzeOptions;
  format: OutputFormat;
  /** Whether the topics are included only through `--include all`. */
  areTopicsOptional: boolean;
}

const FORMAT_FLAGS = ["json", "html", "problems"] as const;

export type OutputFormat = "text" | (typeof FORMAT_FLAGS)[number];

type FlagValues = ReturnType<typeof parseFlags>["values"];

/** Parses `args`. Option values are validated later, by the library. */
export function parseCommand(args: string[]): Command | "help" | "version" {
  const { values, positionals } = parseFlags(args);
  if (values.help) return "help";
  if (values.version) return "version";
  const named = positionals.flatMap(expandArgument);
  const recipePaths = named.filter(isRecipeFile);
  if (values.recipe === undefined && recipePaths.length > 1)
    throw invalidArgumentError(
      `The files include several recipes: ${recipePaths.join(", ")}. Choose one with --recipe.`,
    );
  const inputs = named.filter((input) => !recipePaths.includes(input as string));
  if (inputs.length === 0 && process.stdin.isTTY)
    throw invalidArgumentError("Name a file to analyse.");
  const formats = FORMAT_FLAGS.filter((flag) => values[flag]);
  if (formats.length > 1)
    throw invalidArgumentError(`--${formats.join(" and --")} cannot be combined.`);
  const includes = splitLists(values.include ?? []);
  return {
    inputs: inputs.length > 0 ? inputs : [process.stdin],
    options: toOptions({ recipe: recipePaths[0], ...values }),
    format: formats[0] ?? "text",
    areTopicsOptional: includes.includes("all") && !includes.includes("topics"),
  };
}

function parseFlags(args: string[]) {
  try {
    return parseArgs({ args, options: FLAGS, allowPositionals: true, allowNegative: true });
  } catch (error) {
    throw invalidArgumentError(
      getErrorMessage(error)
        .replace(/\. To specify a positional.*/s, ".")
        .replaceAll("\n", " "),
    );
  }
}

function toOptions(values: FlagValues): AnalyzeOptions {
  const getNumber = (flag: keyof FlagValues) => parseNumber(flag, values[flag]);
  const [min, max] = parseScale(values.scale);
  const fields = Object.keys(ROLE_FLAGS).map((role) => [
    role.replace("-field", ""),
    values[role as keyof typeof ROLE_FLAGS],
  ]);
  return (
    omitUndefined({
      include: values.include && parseIncludes(values.include),
      recipe: values.recipe === undefined ? undefined : readRecipe(values.recipe),
      phrases: getNumber("phrases"),
      textRules: values["text-rules"],
      language: values.language,
      format: values.format,
      encoding: values.encoding,
      delimiter: values.delimiter?.replace(/^(tab|\\t)$/, "\t"),
      header: values.header,
      quoted: values.quoted,
      backslashes: values.backslashes,
      recordsAt: values["records-at"],
      dayFirst: values["day-first"],
      yearFirst: values["year-first"],
      fields: omitUndefined(Object.fromEntries(fields)),
      scale: omitUndefined({
        min,
        max,
        negativeUpTo: getNumber("negative-up-to"),
        positiveFrom: getNumber("positive-from"),
      }),
      helpfulAbove: getNumber("helpful-above"),
      modelsUrl: values.models,
      threads: getNumber("threads"),
      memoryBudget: parseSize(values["memory-budget"]),
    } satisfies Partial<Record<keyof AnalyzeOptions, unknown>>) ?? {}
  );
}

/** Drops undefined entries, so that an absent flag does not override the recipe. */
function omitUndefined(options: object): object | undefined {
  const entries = Object.entries(options).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function readRecipe(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw invalidArgumentError(`--recipe takes a file that can be read. ${getErrorMessage(error)}`);
  }
}

function parseNumber(flag: string, text: unknown): number | undefined {
  if (text === undefined) return undefined;
  if (text === "" || !Number.isFinite(Number(text)))
    throw invalidArgumentError(`--${flag} takes a number, not "${text}".`);
  return Number(text);
}

function parseScale(text: string | undefined): number[] {
  if (text === undefined) return [];
  const bounds = /^(-?\d+(?:\.\d+)?)(?:\.\.|-)(-?\d+(?:\.\d+)?)$/.exec(text);
  if (!bounds) throw invalidArgumentError(`--scale takes a range such as 1..10, not "${text}".`);
  return bounds.slice(1).map(Number);
}

function parseSize(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?([KMG])(?:I?B)?$/.exec(text.toUpperCase()) ?? [];
  if (!unit)
    throw invalidArgumentError(`--memory-budget takes a size such as 512MB, not "${text}".`);
  return Number(amount) * 1024 ** ("KMG".indexOf(unit) + 1);
}

function splitLists(lists: string[]): string[] {
  return lists.flatMap((list) => list.split(",")).map((name) => name.trim());
}

function parseIncludes(lists: string[]): string[] {
  const names = splitLists(lists);
  const unknown = names.find((name) => !["all", ...INCLUDES].includes(name));
  if (unknown !== undefined)
    throw invalidArgumentError(`--include takes ${INCLUDES.join(", ")} or all, not "${unknown}".`);
  return INCLUDES.filter((name) => names.includes(name) || names.includes("all"));
}
