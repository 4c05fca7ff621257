// The loading, empty and error states of a query.
import type { ComponentChildren } from "preact";
import { formatError } from "../format/errors.ts";
import type { QueryState } from "../state/query.ts";
import { useIsStaticExport } from "../state/static-export.ts";
import { Button } from "./controls.tsx";

/** Explains why there is nothing to show. */
export function EmptyState({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

interface Props<T> {
  query: QueryState<T>;
  /** The expected height of the result in table rows, which limits layout shift. */
  lines?: number;
  children(result: T): ComponentChildren;
}

/** A query's result, its error, or a skeleton until the first result arrives. */
export function QueryResult<T>({ query, lines = 6, children }: Props<T>) {
  const isStaticExport = useIsStaticExport();
  if (query.failure) {
    if (isStaticExport) throw query.failure.error;
    return (
      <div class="empty" role="alert">
        <strong>This could not be computed</strong>
        <p>{formatError(query.failure.error)}</p>
        <Button onClick={query.failure.retry}>Try again</Button>
      </div>
    );
  }
  if (query.result === undefined) {
    return <div class="skeleton" style={{ "--lines": lines }} aria-busy="true" />;
  }
  return (
    <div class={query.isPending ? "stale" : undefined} aria-busy={query.isPending}>
      {children(query.result)}
    </div>
  );
}
