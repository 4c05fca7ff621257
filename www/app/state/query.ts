import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { Bag, Reading } from "starfold";
import type { Computable, Outcome } from "./query-cache.ts";
import { useSession } from "./session.ts";
import { StaticExportContext } from "./static-export.ts";

/** The state of a query. */
export interface QueryState<T> {
  /** The latest result. While `isPending`, it belongs to an earlier key. */
  result?: T;
  isPending: boolean;
  failure?: { error: unknown; retry(): void };
}

interface QueryOptions {
  /** Jobs run one at a time, so a background query is cancelled for any other and restarted. */
  isBackground?: boolean;
  /** The query stays pending until this is true. */
  isEnabled?: boolean;
}

/**
 * Runs a query, and again whenever `key` changes. `key` is JSON that names the query and all its
 * inputs. A change cancels the previous query, whose result is then never shown.
 */
export function useQuery<T>(
  key: unknown[],
  create: () => Computable<T>,
  { isBackground = false, isEnabled = true }: QueryOptions = {},
): QueryState<T> {
  const { id: sessionId, queryCache } = useSession();
  const staticExport = useContext(StaticExportContext);
  const id = JSON.stringify([sessionId, key]);
  const [last, setLast] = useState<{ id?: string } & Partial<Outcome<T>>>({});
  const [attempt, setAttempt] = useState(0);
  const canRun = isEnabled && !(isBackground && queryCache.activeCount.value > 0);

  useLayoutEffect(() => {
    const cached = queryCache.get<T>(id);
    if (cached) return setLast({ id, ...cached });
    if (!canRun) return;
    const controller = new AbortController();
    if (!isBackground) queryCache.activeCount.value++;
    queryCache.run(id, create, controller.signal).then((outcome) => {
      if (!isBackground) queryCache.activeCount.value--;
      if (!controller.signal.aborted) setLast({ id, ...outcome });
    });
    return () => controller.abort();
  }, [id, canRun, attempt]);

  const outcome =
    queryCache.get<T>(id) ??
    (staticExport?.outcomes.get(id) as Outcome<T> | undefined) ??
    (last.id === id ? last : undefined);
  if (!outcome) {
    if (isEnabled) staticExport?.pendingQueries.set(id, create);
    return { result: last.result, isPending: true };
  }
  if (outcome.error === undefined) return { result: outcome.result, isPending: false };
  const retry = () => {
    setLast({});
    setAttempt(attempt + 1);
  };
  return { isPending: false, failure: { error: outcome.error, retry } };
}

/** Runs a query on the selected reviews, and again when the selection or the text rules change. */
export function useSelectionQuery<T>(
  key: unknown[],
  create: (bag: Bag, reading: Reading) => Computable<T>,
  options?: QueryOptions,
): QueryState<T> {
  const { selected, selectedKey, reading } = useSession();
  return useQuery([key, selectedKey.value], () => create(selected.value, reading.value), options);
}

/** The state of `query` with its result transformed. */
export function mapQuery<T, U>(query: QueryState<T>, transform: (result: T) => U): QueryState<U> {
  return { ...query, result: query.result === undefined ? undefined : transform(query.result) };
}
