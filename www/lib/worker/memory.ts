import { getErrorMessage, StarfoldError } from "../error.ts";

const PAGES_PER_MIB = 16;
const SIZES_IN_MIB = [4096, 2048, 1024, 512, 256, 128];
/** Rust's standard library grows the memory once, before the pool starts. */
const GROWTH_PAGES = 16;

/**
 * Creates the largest memory that the device allows. It is created at its full size, because growing it
 * would race with the threads that use it; its pages cost nothing until they are touched.
 */
export function reserveMemory(): WebAssembly.Memory {
  let lastError: unknown;
  for (const size of SIZES_IN_MIB) {
    const pages = size * PAGES_PER_MIB;
    try {
      return new WebAssembly.Memory({
        initial: pages - GROWTH_PAGES,
        maximum: pages,
        shared: true,
      });
    } catch (error) {
      lastError = error;
    }
  }
  throw new StarfoldError(
    "out-of-memory",
    `This device could not allocate even ${SIZES_IN_MIB.at(-1)} MiB of memory for the engine (${getErrorMessage(lastError)}).`,
  );
}
