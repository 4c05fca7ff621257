// Formats errors and problems with flag names in place of the library's option names.
import { asStarfoldError, getErrorMessage } from "../lib/error.ts";
import type { ErrorCode, Problem } from "../lib/index.ts";
import { FLAGS } from "./flags.ts";

const OPTION_HINTS: Record<NonNullable<Problem["option"]>, string> = {
  quoted: "--quoted or --no-quoted settles it",
  backslashes: "--backslashes or --no-backslashes settles it",
  dayFirst: "--day-first or --no-day-first settles it",
  yearFirst: "--year-first or --no-year-first settles it",
  "scale.min": "If it is the worst rating, give a --scale from 0, such as 0..5",
  "scale.max": "If the file has ten points, give --scale 1..10",
};

const MEMORY_HINTS: Partial<Record<ErrorCode, string>> = {
  "out-of-memory": "Ask for less, or lower --memory-budget.",
  "stream-consumed": "Name the file instead of piping it, or raise --memory-budget.",
};

/** Formats a problem, followed by the flag that resolves it, if any. */
export function formatProblem({ message, option }: Pick<Problem, "message" | "option">): string {
  return option ? `${message}. ${OPTION_HINTS[option]}` : message;
}

/** Formats an error, naming the invalid flag or the flag that would avoid the error. */
export function formatError(thrown: unknown): string {
  const error = asStarfoldError(thrown);
  if (!error?.option) return getErrorMessage(thrown);
  const { code, option, detail } = error;
  if (code === "invalid-argument") return `${getFlagName(option)} ${detail}`;
  return MEMORY_HINTS[code] ? `${detail} ${MEMORY_HINTS[code]}` : error.message;
}

function getFlagName(option: string): string {
  const name = option.split(".").at(-1) ?? option;
  const flag = name.replace(/[A-Z]/g, "-$&").toLowerCase();
  if (Object.hasOwn(FLAGS, flag)) return `--${flag}`;
  return option.startsWith("scale.") ? `--scale's ${name.toUpperCase()}` : option;
}
