// The public interface of <starfold-app>.
import type { View } from "../app/state/views.ts";
import type { Inputs, ReadOptions, Recipe, Review, Selection } from "../lib/index.ts";

export type { View };

/** The options of {@link StarfoldAppElement.open}. */
export interface ElementOpenOptions extends ReadOptions {
  /** The heading; by default, the name of the input. */
  name?: string;
}

/** The events of the element. Each bubbles and crosses shadow roots. */
export interface StarfoldAppEventMap {
  /** A dataset was opened, or read again with other options. */
  "starfold-load": CustomEvent<{ name: string; records: number; rejected: number }>;
  /** An input could not be read. */
  "starfold-error": CustomEvent<{ error: Error; code: string | undefined; message: string }>;
  "starfold-selectionchange": CustomEvent<{ selection: Selection }>;
  "starfold-reviewclick": CustomEvent<{ review: Review }>;
}

/** The attributes of the element, for the JSX types of any framework. */
export interface StarfoldAppAttributes {
  /** The URL of a file to open. */
  src?: string;
  view?: View;
  /** The system's by default. */
  "color-scheme"?: "light" | "dark";
  /** Adds the views and the review drawer to the page's history. */
  history?: boolean;
  /** Saves settings in the page's localStorage, and offers them for files of the same layout. */
  "remember-settings"?: boolean;
  threads?: number | string;
  "assets-url"?: string;
  "models-url"?: string;
  "worker-url"?: string;
}

/** The whole app, with its styles and its drop zone in a shadow root. */
export interface StarfoldAppElement extends HTMLElement {
  /** Reflects the attribute. */
  src: string;
  /** The view on screen. */
  view: View;
  /** All settings, including the selection. They carry over to data that the host opens. */
  recipe: Recipe;
  selection: Selection;
  /** Opens anything that the package's `open` takes. Rejects if it fails or is superseded. */
  open(inputs: Inputs, options?: ElementOpenOptions): Promise<void>;
}

declare global {
  interface HTMLElementTagNameMap {
    "starfold-app": StarfoldAppElement;
  }
  interface GlobalEventHandlersEventMap extends StarfoldAppEventMap {}
}
