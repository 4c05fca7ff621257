import { signal } from "@preact/signals";

/** Anything with the package's `compute` method. */
export interface Computable<T> {
  compute(options: { signal?: AbortSignal }): Promise<T>;
}

/** How a query ended. */
export type Outcome<T = unknown> =
  { result: T; error?: undefined } | { result?: undefined; error: unknown };

const MAX_CACHED_RESULTS = 128;

/** The results of recent queries, so that returning to a view computes nothing. */
export class QueryCache {
  /** The number of running foreground queries. */
  readonly activeCount = signal(0);
  readonly #results = new Map<string, unknown>();

  get<T>(key: string): Outcome<T> | undefined {
    return this.#results.has(key) ? { result: this.#results.get(key) as T } : undefined;
  }

  /** Computes a query and caches its result. Errors are returned and not cached. */
  async run<T>(
    key: string,
    create: () => Computable<T>,
    signal?: AbortSignal,
  ): Promise<Outcome<T>> {
    try {
      const result = await create().compute({ signal });
      this.#results.set(key, result);
      const [oldestKey] = this.#results.keys();
      if (this.#results.size > MAX_CACHED_RESULTS) this.#results.delete(oldestKey as string);
      return { result };
    } catch (error) {
      return { error };
    }
  }
}
