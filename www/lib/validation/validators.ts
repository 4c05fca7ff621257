// Runtime validation of arguments and options. Each error names the invalid parameter or key path.
import {
  invalidArgumentError,
  invalidOptionError,
  invalidValueError,
  isPlainObject,
} from "./arguments.ts";

/** Throws `invalid-argument` unless `value` is valid for the parameter or option `name`. */
export type Validator = (name: string, value: unknown) => void;

/** A validator for each key of `T`. */
export type Validators<T = Record<string, unknown>> = Record<keyof T, Validator>;

/**
 * Validates the options object of the function `functionName`. A key without a validator is
 * rejected, so that a misspelled option cannot be ignored. Undefined values are skipped.
 */
export function validateOptions(functionName: string, options: unknown, validators: Validators) {
  validateEntries(`The options object of ${functionName}`, options, validators, "");
}

/** A validator that requires `predicate`. `expected` completes "<name> must be ...". */
export function createValidator(
  expected: string,
  predicate: (value: unknown) => boolean,
): Validator {
  return (name, value) => {
    if (!predicate(value)) throw invalidOptionError(name, expected, value);
  };
}

/** For a known option whose value is validated where it is used. */
export const anyValue: Validator = () => {};
export const string = createValidator("a string", (value) => typeof value === "string");
export const boolean = createValidator("true or false", (value) => typeof value === "boolean");
export const finiteNumber = createValidator("a number", Number.isFinite);
export const callback = createValidator("a function", (value) => typeof value === "function");
export const plainObject = createValidator("an object", isPlainObject);
export const array = createValidator("a list", Array.isArray);
export const nonNegativeInteger = integerFrom(0);
export const scalar = createValidator(
  "a string, a number, true, false or null",
  (value) =>
    value === null || Number.isFinite(value) || ["string", "boolean"].includes(typeof value),
);
export const isoDate = createValidator("a day as YYYY-MM-DD", (value) => {
  // The round trip rejects 30 February, which the parser rolls over into March.
  return new Date(`${value}T00:00Z`).toJSON()?.slice(0, 10) === value;
});

export function numberBetween(min: number, max: number): Validator {
  const isInRange = (value: unknown) => typeof value === "number" && value >= min && value <= max;
  return createValidator(`a number from ${min} to ${max}`, isInRange);
}

export function integerFrom(min: number): Validator {
  const isInRange = (value: unknown) => Number.isSafeInteger(value) && Number(value) >= min;
  return createValidator(`a whole number from ${min} up`, isInRange);
}

export function integerBetween(min: number, max: number): Validator {
  const isInRange = (value: unknown) =>
    Number.isInteger(value) && Number(value) >= min && Number(value) <= max;
  return createValidator(`a whole number from ${min} to ${max}`, isInRange);
}

/** The default `max` fits the engine's 32-bit `usize`. */
export function integerUpTo(max = 2 ** 31 - 1): Validator {
  return integerBetween(0, max);
}

export function oneOf(...choices: readonly unknown[]): Validator {
  const formatted = choices.map((choice) => JSON.stringify(choice)).join(", ");
  const expected = choices.length > 1 ? `one of ${formatted}` : formatted;
  return createValidator(expected, (value) => choices.includes(value));
}

/** Also accepts null. */
export function nullable(validate: Validator): Validator {
  return (name, value) => {
    if (value !== null) validate(name, value);
  };
}

export function arrayOf(validateItem: Validator): Validator {
  return (name, items) => {
    array(name, items);
    for (const [index, item] of (items as unknown[]).entries()) {
      validateItem(`${name}[${index}]`, item);
    }
  };
}

/** An object with arbitrary keys. */
export function recordOf(validateValue: Validator): Validator {
  return (name, record) => {
    plainObject(name, record);
    for (const [key, value] of Object.entries(record as object)) {
      validateValue(`${name}.${key}`, value);
    }
  };
}

/** An object whose keys are all optional. Unknown keys are rejected. */
export function objectOf<T>(validators: Validators<T>): Validator {
  return (name, value) => validateEntries(name, value, validators, `${name}.`);
}

/** `name` identifies `object` in an error message, and `prefix` precedes each of its keys. */
function validateEntries(name: string, object: unknown, validators: Validators, prefix: string) {
  if (!isPlainObject(object)) throw invalidValueError(name, "an object", object);
  const unknownKey = Object.keys(object).find((key) => !Object.hasOwn(validators, key));
  if (unknownKey !== undefined) {
    const knownKeys = Object.keys(validators).join(", ") || "none";
    throw invalidArgumentError(
      `${name} has no ${JSON.stringify(unknownKey)}. It takes ${knownKeys}.`,
    );
  }
  for (const [key, value] of Object.entries(object)) {
    if (value !== undefined) validators[key]?.(prefix + key, value);
  }
}
