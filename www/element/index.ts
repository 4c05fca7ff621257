// `import "starfold/element"` defines <starfold-app>. On a server it does nothing.
import { defineAppElement } from "./element.ts";

export type * from "./types.ts";

if (globalThis.customElements && !customElements.get("starfold-app")) defineAppElement();
