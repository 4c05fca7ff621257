/** Why a call failed. The codes are stable; docs/errors.md says what to do about each. */
export type ErrorCode =
  // The input
  | "binary-file"
  | "corrupt-input"
  | "empty-file"
  | "encrypted-input"
  | "fetch-failed"
  | "file-changed"
  | "file-not-found"
  | "limit-exceeded"
  | "stream-consumed"
  | "truncated-input"
  | "unreadable-file"
  | "unsupported-format"
  // The call
  | "cancelled"
  | "closed"
  | "invalid-argument"
  | "invalid-recipe"
  | "unknown-field"
  | "wrong-type"
  // The engine
  | "engine-crashed"
  | "load-failed"
  | "out-of-memory";

/** The only error class that Starfold throws. Branch on `code`; show `message`. */
export class StarfoldError extends Error {
  override readonly name = "StarfoldError";
  /** Why the call failed. */
  readonly code: ErrorCode;
  /** The option that is invalid, or that would resolve the error, such as `scale.max` or `memoryBudget`. */
  readonly option: string | undefined;
  /** The message without its reference to `option`, for an interface that names options itself. */
  readonly detail: string;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message, details);
    this.code = code;
    this.option = details.option;
    this.detail = details.detail ?? message;
  }
}

interface ErrorDetails {
  cause?: unknown;
  option?: string | undefined;
  detail?: string | undefined;
}

/** An error whose message is `detail` followed by a `hint` that names `option`. */
export function errorWithHint(code: ErrorCode, detail: string, option: string, hint: string) {
  return new StarfoldError(code, `${detail} ${hint}`, { option, detail });
}

/** The error for a call on a dataset that has been closed. */
export function closedError(): StarfoldError {
  return new StarfoldError("closed", "The dataset has been closed.");
}

/** The message of any thrown value. */
export function getErrorMessage(thrown: unknown): string {
  return String((thrown as { message?: unknown } | null | undefined)?.message ?? thrown);
}

/**
 * Converts `thrown` to a `StarfoldError`, if it has the fields of one. The engine throws plain objects, and
 * the command and the on-demand scripts each have their own copy of the class.
 */
export function asStarfoldError(thrown: unknown): StarfoldError | undefined {
  if (thrown instanceof StarfoldError) return thrown;
  const fields: Partial<StarfoldError> = Object(thrown);
  const { name = "StarfoldError", code, message, option, detail } = fields;
  if (name !== "StarfoldError" || !code || !message) return undefined;
  return new StarfoldError(code, message, { option, detail });
}
