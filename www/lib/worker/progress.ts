import type { JobStep } from "../generated/types.ts";
import type { Progress } from "./protocol.ts";

const REPORT_INTERVAL_MS = 50;
/** Merging and ranking follow the last partition, so only the end of a job is 1. */
const MAX_RUNNING_FRACTION = 0.99;

/** How much of a dataset's input has been read. */
export interface InputProgress {
  readonly bytesRead: number;
  readonly totalBytes: number | undefined;
}

/** Turns a job's steps into progress reports: the first, the last, and a few each second. */
export class ProgressReporter {
  readonly #inputs: InputProgress[];
  readonly #report: (progress: Progress) => void;
  #records = 0;
  #fraction: number | undefined;
  #reportedAt = Number.NEGATIVE_INFINITY;

  constructor(inputs: InputProgress[], report: (progress: Progress) => void) {
    this.#inputs = inputs;
    this.#report = report;
  }

  update(step: JobStep): void {
    const bytes = sum(this.#inputs.map((input) => input.bytesRead));
    const totalBytes =
      sum(this.#inputs.map((input) => input.totalBytes ?? Number.NaN)) || undefined;

    if (step.kind === "done") {
      this.#fraction = 1;
    } else {
      this.#records = Math.max(this.#records, step.records);
      if (step.kind === "read" && step.restartAt !== undefined) {
        this.#fraction = 0;
      } else if (step.kind === "busy" && step.total > 0) {
        this.#advanceTo(step.done / step.total);
      } else if (totalBytes && step.kind === "read") {
        this.#advanceTo(bytes / totalBytes);
      }
      if (performance.now() - this.#reportedAt < REPORT_INTERVAL_MS) return;
    }
    this.#reportedAt = performance.now();
    this.#report({ bytes, totalBytes, records: this.#records, fraction: this.#fraction });
  }

  #advanceTo(fraction: number): void {
    this.#fraction = Math.max(this.#fraction ?? 0, Math.min(fraction, MAX_RUNNING_FRACTION));
  }
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
