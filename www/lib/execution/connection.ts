import type { Answer, Query } from "../generated/types.ts";
import { type Dataset, runJob } from "../runtime/index.ts";
import { materialize, materializeTable } from "./materialize.ts";
import { buildPlan, type ComputeOptions, type EngineSource, type HostSource } from "./source.ts";

/** The variants of one of the engine's enums, each of which is an object with one key. */
export type VariantName<Union> = Union extends unknown ? keyof Union : never;

/** The payload of the variant `N`. */
export type VariantPayload<Union, N extends PropertyKey> = Extract<Union, Record<N, unknown>>[N];
/** The name of a query, which is also that of its answer. */
export type QueryName = VariantName<Query> & VariantName<Answer>;
/** The parameters of the query `N`. */
export type QueryParameters<N extends QueryName> = VariantPayload<Query, N>;
/** The result of the query `N`. */
export type QueryResult<N extends QueryName> = VariantPayload<Answer, N>;

/** The default of `Connection.open`: a query that reads every field. */
const ANY_QUERIES: Query[] = [{ schema: null }];

/** A source that is ready for queries. It owns the temporary datasets that its plan reads. */
export class Connection {
  /** The same records, read from the temporary datasets. */
  readonly source: EngineSource;
  readonly #temporaryDatasets: Dataset[];
  readonly #hasHostInput: boolean;

  /**
   * Materializes the inputs of `source` that are not in the engine yet. `options` apply to the
   * computations that produce them, and only the fields that `queries` read are sent.
   */
  static async open(
    source: EngineSource,
    options: ComputeOptions,
    queries = ANY_QUERIES,
  ): Promise<Connection> {
    const { hostInput, tables = [], engine } = source;
    const datasets = new Map<HostSource, Dataset>();
    try {
      for (const table of tables) {
        datasets.set(table, await materializeTable(table, engine, options));
      }
      if (hostInput) {
        const request = { plan: buildPlan(source), queries };
        datasets.set(hostInput, await materialize(hostInput, request, options));
      }
    } catch (error) {
      await closeAll([...datasets.values()]);
      throw error;
    }
    return new Connection(source, datasets);
  }

  private constructor(source: EngineSource, datasets: Map<HostSource, Dataset>) {
    this.#temporaryDatasets = [...datasets.values()];
    this.#hasHostInput = source.hostInput !== undefined;
    this.source = {
      ...source,
      hostInput: undefined,
      tables: undefined,
      base: () => source.base((input) => datasets.get(input)?.id as number),
      // A job locks its datasets, and a host input must be free to run jobs on those that it reads.
      datasets: [...(source.hostInput ? [] : source.datasets), ...this.#temporaryDatasets],
    };
  }

  /** Runs `queries` in shared passes, and returns their results in order. */
  async runQueries(queries: Query[], options: ComputeOptions): Promise<unknown[]> {
    // A host input reports the progress through the original input itself.
    const runOptions = this.#hasHostInput ? { signal: options.signal } : options;
    const request = { plan: buildPlan(this.source), queries };
    const answers = await runJob([...this.source.datasets], request, runOptions);
    for (const extra of answers.splice(queries.length)) {
      if ("strays" in extra) for (const stray of extra.strays) options.onStray?.(stray);
    }
    return answers.map((answer) => Object.values(answer)[0]);
  }

  close(): Promise<void> {
    return closeAll(this.#temporaryDatasets);
  }
}

async function closeAll(datasets: Dataset[]): Promise<void> {
  await Promise.all(datasets.map((dataset) => dataset.close()));
}
