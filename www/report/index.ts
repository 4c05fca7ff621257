// The entry point `starfold/report`: the app's overview as one HTML document.
import { signal } from "@preact/signals";
import { renderReportHtml } from "../app/features/export/render-html.tsx";
import { getInputName, inspectBag } from "../app/state/dataset.ts";
import type { Route } from "../app/state/route.ts";
import { createSession } from "../app/state/session.ts";
import { type Bag, parseRecipe, type Recipe } from "../lib/index.ts";

/** The options of {@link renderReport}. */
export interface RenderReportOptions {
  /** The heading of the document; by default, the name of the input. */
  title?: string;
  /** Its steps, selection, topics, themes and text rules apply. Pass its `read` to `open`. */
  recipe?: Recipe | string;
  signal?: AbortSignal;
}

/** The brief on the reviews of `bag`, as an HTML document with no script and no external resource. */
export async function renderReport<T>(
  bag: Bag<T>,
  options: RenderReportOptions = {},
): Promise<string> {
  const recipe = parseRecipe(options.recipe ?? { version: 1 });
  const dataset = await inspectBag(bag as unknown as Bag, { signal: options.signal });
  const session = createSession(dataset, recipe, {
    input: { name: options.title ?? getInputName(dataset.source.files), inputs: [] },
    engine: {},
    route: signal<Route>({ view: "overview" }),
    notification: signal(),
    controls: signal({}),
  });
  return renderReportHtml(session, options.signal);
}
