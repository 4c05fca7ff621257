import { getErrorMessage, StarfoldError } from "../error.ts";
import { createHostSource, type Source } from "../execution/source.ts";
import { splitIntoBatches } from "../execution/udf.ts";
import { ENGINE_OPTIONS, type EngineOptions } from "../runtime/index.ts";
import { invalidValueError } from "../validation/arguments.ts";
import { integerFrom, validateOptions } from "../validation/validators.ts";

/** The batch size of `fromSequence`, and the options of the engine that processes its values. */
export interface SequenceOptions extends EngineOptions {
  /** The number of values in a batch. */
  partitionSize?: number;
}

/** A snapshot of `values`. Each read yields copies, so user functions cannot mutate it. */
export function createSequenceSource(values: Iterable<unknown>, options: SequenceOptions): Source {
  validateOptions("fromSequence", options, { partitionSize: integerFrom(1), ...ENGINE_OPTIONS });
  const { partitionSize, ...engine } = options;
  if (typeof values !== "object" || !(Symbol.iterator in Object(values))) {
    throw invalidValueError("A sequence", "an array or another iterable", values);
  }
  const batches = [...splitIntoBatches([...values], partitionSize)].map(cloneBatch);
  return createHostSource({ datasets: [], engine, roles: {} }, async function* ({ onProgress }) {
    let records = 0;
    for (const [index, batch] of batches.entries()) {
      records += batch.length;
      onProgress?.({ bytes: 0, records, fraction: (index + 1) / batches.length });
      yield cloneBatch(batch);
    }
  });
}

function cloneBatch(batch: unknown[]): unknown[] {
  try {
    return structuredClone(batch);
  } catch (cause) {
    const message = `A sequence must contain cloneable values: ${getErrorMessage(cause)}`;
    throw new StarfoldError("invalid-argument", message, { cause });
  }
}
