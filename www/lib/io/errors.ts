import { StarfoldError } from "../error.ts";
import type { ProblemEvent } from "./types.ts";

/** Invalid or missing bytes. The records before them are kept, and the result is marked partial. */
export class CorruptInputError extends Error {
  readonly code: "truncated-input" | "corrupt-input";

  /** `predicate` completes a sentence whose subject is the file name. */
  constructor(code: CorruptInputError["code"], predicate: string) {
    super(predicate);
    this.code = code;
  }

  static truncated(section: string): CorruptInputError {
    return new CorruptInputError("truncated-input", `ends in the middle of ${section}`);
  }

  static corrupt(reason: string): CorruptInputError {
    return new CorruptInputError("corrupt-input", `is damaged: ${reason}`);
  }
}

/** The problem that lists a skipped `file`. `description` completes "it is ...". */
export function skippedFileProblem(file: string, description: string): ProblemEvent {
  const message = `${file} was skipped: it is ${description}.`;
  return { kind: "problem", code: "skipped-file", message, file, partial: false };
}

/** The error for a directory, an archive or a workbook that is the only input and is empty. */
export function emptyInputError(name: string): StarfoldError {
  return new StarfoldError("empty-file", `Cannot read ${name}: it is empty.`);
}

/** The error for a file that exceeds a limit. `predicate` follows the file name. */
export function limitExceededError(file: string, predicate: string): StarfoldError {
  return new StarfoldError("limit-exceeded", `${file} ${predicate}. Extract or split it first.`);
}
