import { StarfoldError } from "../error.ts";

/** The error for a parameter `name` whose value is `actual` instead of `expected`. */
export function invalidValueError(name: string, expected: string, actual: unknown): StarfoldError {
  return invalidArgumentError(`${name} ${formatMismatch(expected, actual)}`);
}

/** As {@link invalidValueError}, for an option, which the error carries by name. */
export function invalidOptionError(
  option: string,
  expected: string,
  actual: unknown,
): StarfoldError {
  const detail = formatMismatch(expected, actual);
  return new StarfoldError("invalid-argument", `${option} ${detail}`, { option, detail });
}

/**
 * Returns `fn` if it is a synchronous function. A promise is truthy, so it would pass any filter.
 */
export function requireSyncFunction<F>(name: string, fn: F): F {
  if (Object.prototype.toString.call(fn) === "[object AsyncFunction]") {
    throw invalidArgumentError(
      `${name} must not be async. To await within a pipeline, use mapPartitions.`,
    );
  }
  if (typeof fn === "function") return fn;
  throw invalidValueError(name, "a function", fn);
}

/**
 * Throws for an argument that would be ignored. A number is allowed: `Array.map` passes an index.
 */
export function rejectExtraArguments(name: string, [extra]: unknown[]): void {
  if (extra === undefined || typeof extra === "number") return;
  throw invalidArgumentError(
    `${name} got too many arguments. Pass options such as signal to compute().`,
  );
}

/** An error with the code `invalid-argument`. */
export function invalidArgumentError(message: string): StarfoldError {
  return new StarfoldError("invalid-argument", message);
}

/** Whether `value` is an object literal or has a null prototype, in any realm. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function formatMismatch(expected: string, actual: unknown): string {
  return `must be ${expected}, not ${describeValue(actual)}.`;
}

function describeValue(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if ("then" in value) return "an unawaited result";
  if (value instanceof RegExp) return "a RegExp";
  if (Array.isArray(value)) return "a list";
  return isPlainObject(value) ? "an object" : "an instance of a class";
}
