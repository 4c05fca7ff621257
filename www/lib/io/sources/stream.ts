import { getErrorMessage, StarfoldError } from "../../error.ts";
import { CorruptInputError } from "../errors.ts";
import type { FileSource, StreamDescriptor } from "../types.ts";

/** A response or another stream. If it fails, the bytes that have arrived are kept. */
export function createStreamSource(stream: StreamDescriptor): FileSource {
  return {
    name: stream.name,
    relativePath: stream.name,
    get size() {
      return stream.size;
    },
    async *read(offset) {
      try {
        yield* stream.open(offset);
      } catch (error) {
        if (error instanceof StarfoldError) throw error;
        const predicate = `was interrupted (${getErrorMessage(error)})`;
        throw new CorruptInputError("truncated-input", predicate);
      }
    },
  };
}
