import { Computation } from "../execution/computation.ts";
import type { ComputeOptions } from "../execution/source.ts";
import { invalidArgumentError, invalidValueError } from "../validation/arguments.ts";
import { Bag } from "./bag.ts";

/** The computed type of a lazy result or a bag. */
export type Computed<L> = L extends { compute(): Promise<infer T> } ? T : undefined;

type Computable = { compute(): Promise<unknown> } | undefined;

/** Several results, in a list or by name. Those that read the same records share their passes. */
export async function compute<const L extends readonly Computable[] | Record<string, Computable>>(
  results: L,
  options?: ComputeOptions,
): Promise<{ -readonly [K in keyof L]: Computed<L[K]> }>;
export async function compute(results: object, options?: ComputeOptions): Promise<unknown> {
  if (results instanceof Computation || results instanceof Bag) {
    throw invalidArgumentError("compute takes a list or an object of results: compute([a, b]).");
  }
  const values = await Computation.all(Object.values(results).map(toComputation)).compute(options);
  if (Array.isArray(results)) return values;
  return Object.fromEntries(Object.keys(results).map((name, index) => [name, values[index]]));
}

function toComputation(result: unknown): Computation<unknown> {
  if (result instanceof Computation) return result;
  if (result instanceof Bag) return result.collect();
  if (result === undefined) return new Computation([]);
  throw invalidValueError(
    "Each argument of compute",
    "a bag or a lazy result, such as bag.count()",
    result,
  );
}
