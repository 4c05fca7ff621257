// The current view and drawer, and their synchronization with the browser's history.
import type { Signal } from "@preact/signals";
import type { Selection } from "starfold";
import type { Dataset } from "./dataset.ts";
import type { View } from "./views.ts";

/** The reviews behind a figure: those of `selection` among the selected reviews in `within`. */
export interface DrillDown {
  title: string;
  selection: Selection;
  /** The population that the figure is a share of; all selected reviews by default. */
  within?: Selection;
  /** Lists the reviews of this sentiment first. */
  sentiment?: "negative" | "positive";
  description?: string;
}

/** What one history entry shows. */
export interface Route {
  view: View;
  drillDown?: DrillDown;
}

/** `view`, or the default view if `dataset` lacks the roles that it needs. */
export function resolveView(view: View, { source, hasReviews }: Dataset): View {
  const defaultView = hasReviews ? "overview" : "table";
  if (view === "topics" || view === "phrases") return source.fields.text ? view : defaultView;
  return hasReviews || (view !== "overview" && view !== "reviews") ? view : defaultView;
}

/** Browsers write history state to disk, so it holds only the id of a drill-down. */
interface HistoryEntry {
  view: View;
  drillDownId?: number;
  /** The number of entries since the last one without a drawer. */
  depth: number;
}

/** Keeps `route` and the browser's history in step. Returns a function that stops it. */
export function syncWithHistory(route: Signal<Route>): () => void {
  const drillDowns = new Map<number | undefined, DrillDown>();
  const getEntry = (): HistoryEntry | undefined => history.state?.starfold;
  const toState = (entry: HistoryEntry) => ({ ...history.state, starfold: entry });
  let current = route.peek();
  // history.go is asynchronous: later updates wait for its popstate event.
  let queue = Promise.resolve();
  let onTraversed: (() => void) | undefined;

  async function recordRoute({ view, drillDown }: Route) {
    const depth = getEntry()?.depth ?? 0;
    if (drillDown) {
      const drillDownId = Math.random();
      drillDowns.set(drillDownId, drillDown);
      return history.pushState(toState({ view, drillDownId, depth: depth + 1 }), "");
    }
    // Closing the drawer pops its entries, so that Back does not reopen it.
    if (depth > 0) {
      await new Promise<void>((resolve) => {
        onTraversed = resolve;
        history.go(-depth);
      });
    }
    if (getEntry()?.view !== view) history.pushState(toState({ view, depth: 0 }), "");
  }

  function onPopState() {
    const entry = getEntry();
    if (onTraversed) onTraversed();
    else if (entry) {
      current = { view: entry.view, drillDown: drillDowns.get(entry.drillDownId) };
      route.value = current;
    }
    onTraversed = undefined;
  }

  history.replaceState(toState({ view: current.view, depth: 0 }), "");
  addEventListener("popstate", onPopState);
  const unsubscribe = route.subscribe((next) => {
    if (next === current) return;
    current = next;
    queue = queue.then(() => recordRoute(next));
  });
  return () => {
    unsubscribe();
    removeEventListener("popstate", onPopState);
  };
}
