import { render } from "preact";
import { App } from "./app.tsx";
import type { AppStore } from "./state/app-store.ts";
import hostCss from "./styles/host.css";
import css from "./styles/index.css";

/** A shadow root does not isolate `rem`, which many pages shrink to 10px. */
const clampRemUnits = (rules: string) =>
  rules.replace(/([\d.]+)rem\b/g, "calc($1 * max(1rem, 16px))");

/** Renders the app into `root`. Returns a function that removes it. */
export function mountApp(root: Element | ShadowRoot, store: AppStore): () => void {
  const sheet = new CSSStyleSheet();
  const isEmbedded = root instanceof ShadowRoot;
  sheet.replaceSync(isEmbedded ? clampRemUnits(css) + hostCss : css);
  const scope = isEmbedded ? root : root.ownerDocument;
  scope.adoptedStyleSheets = [...scope.adoptedStyleSheets, sheet];
  render(<App store={store} />, root);
  return () => {
    render(null, root);
    scope.adoptedStyleSheets = scope.adoptedStyleSheets.filter((other) => other !== sheet);
  };
}
