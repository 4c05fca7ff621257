import {
  anyValue,
  createValidator,
  integerBetween,
  type Validators,
  validateOptions,
} from "../validation/validators.ts";
import { getHost } from "./hosts/index.ts";
import { resolveUrl } from "./urls.ts";

/** How the engine runs. Datasets opened with equal options share one engine and its workers. */
export interface EngineOptions {
  /** How many threads compute. By default one for each core, up to 16. */
  threads?: number;
  /**
   * The bytes of memory in which to keep data; what does not fit is read again. By default a
   * quarter of the device's memory, up to 2 GiB.
   */
  memoryBudget?: number;
  /** The directory that holds a copy of the package's `dist/lib/assets`. */
  assetsUrl?: string | URL;
  /** The URL of that directory's `worker.js`, for a page whose CSP forbids `blob:` workers. */
  workerUrl?: string | URL;
  /** The directory that holds the topic models of languages other than English. */
  modelsUrl?: string | URL;
}

/**
 * The reason for the thread count:
 * - `cores`: one for each of the device's cores, up to 16;
 * - `requested`: as the `threads` option specifies;
 * - `not-isolated`: one, because the page is not cross-origin isolated;
 * - `sharing-refused`: one, because the browser would not share memory between workers.
 */
export type ThreadsReason = "cores" | "requested" | "not-isolated" | "sharing-refused";

/** How many threads compute, and why. */
export interface Threads {
  readonly threads: number;
  readonly threadsReason: ThreadsReason;
}

/** Validated options, with their defaults. */
export interface Settings extends Threads {
  budget: number;
  assetsUrl: URL | undefined;
  workerUrl: URL | undefined;
  modelsUrl: URL | undefined;
}

const MAX_DEFAULT_THREADS = 16;
const MAX_THREADS = 128;
const MAX_DEFAULT_BUDGET = 2 ** 31;

export const ENGINE_OPTIONS: Validators<EngineOptions> = {
  threads: integerBetween(1, MAX_THREADS),
  memoryBudget: createValidator(
    "a positive number of bytes",
    (value) => typeof value === "number" && value > 0,
  ),
  assetsUrl: anyValue,
  workerUrl: anyValue,
  modelsUrl: anyValue,
};

/** Validates the options and fills in the defaults for this device. */
export function resolveSettings({
  threads,
  memoryBudget,
  assetsUrl,
  workerUrl,
  modelsUrl,
}: EngineOptions): Settings {
  validateOptions("the engine", { threads, memoryBudget }, ENGINE_OPTIONS);
  return {
    ...resolveThreads(threads),
    budget: memoryBudget ?? Math.min(getHost().memoryBytes / 4, MAX_DEFAULT_BUDGET),
    assetsUrl: resolveDirectoryOption("assetsUrl", assetsUrl),
    workerUrl: resolveUrlOption("workerUrl", workerUrl),
    modelsUrl: resolveDirectoryOption("modelsUrl", modelsUrl),
  };
}

function resolveDirectoryOption(name: string, address: string | URL | undefined): URL | undefined {
  const directory = resolveUrlOption(name, address);
  if (directory && !directory.pathname.endsWith("/")) directory.pathname += "/";
  return directory;
}

function resolveUrlOption(name: string, address: string | URL | undefined): URL | undefined {
  return address === undefined ? undefined : resolveUrl(name, address);
}

function resolveThreads(requested: number | undefined): Threads {
  if (requested !== 1 && !getHost().canShareMemory)
    return { threads: 1, threadsReason: "not-isolated" };
  if (requested) return { threads: requested, threadsReason: "requested" };
  return { threads: Math.min(getHost().coreCount, MAX_DEFAULT_THREADS), threadsReason: "cores" };
}
