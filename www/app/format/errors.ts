// Error and problem messages that name the app's controls in place of the package's options.
import { type Problem, StarfoldError } from "starfold";

/** The label of the control for each read option. */
export const CONTROL_LABELS = {
  quoted: "Quotes",
  backslashes: "A quote in quotes",
  dayFirst: "01/02/2024 is",
  yearFirst: "24.01.05 is",
  helpfulAbove: "Helpful above",
  "scale.min": "Lowest rating",
  "scale.max": "Highest rating",
  "scale.negativeUpTo": "Negative up to",
  "scale.positiveFrom": "Positive from",
} as const;

/** Shown in place of the package's message, which names a build command and an option. */
export const MODEL_UNAVAILABLE_MESSAGE =
  "No topic model could be loaded for the language of these reviews.";

const getControlLabel = (option = "") => new Map(Object.entries(CONTROL_LABELS)).get(option);

/** The message of `problem`, and the control in the Source view that resolves it, if any. */
export function formatProblem({ message, option }: Problem): string {
  const label = getControlLabel(option);
  if (!label) return message;
  if (option === "scale.min")
    return `${message}. If it is the worst rating, set “${label}”, below, to 0`;
  if (option === "scale.max") return `${message}. If the scale is larger, set “${label}”, below`;
  return `${message}. “${label}”, below, settles it`;
}

/** The message of `error`, with the control at fault or a remedy. */
export function formatError(error: unknown): string {
  if (!(error instanceof StarfoldError)) return (error as Error).message;
  const { option, detail, message } = error;
  if (option === "memoryBudget") return `${detail} Select fewer reviews, or open fewer files.`;
  const label = getControlLabel(option);
  return label ? `“${label}” ${detail}` : message;
}
