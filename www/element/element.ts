import { effect, untracked } from "@preact/signals";
import { AppStore } from "../app/state/app-store.ts";
import { resolveView, syncWithHistory } from "../app/state/route.ts";
import { VIEWS } from "../app/state/views.ts";
import {
  type Inputs,
  parseRecipe,
  type ReadOptions,
  type Recipe,
  type Selection,
  StarfoldError,
} from "../lib/index.ts";
import { toDatasetInput } from "./inputs.ts";
import type { ElementOpenOptions, StarfoldAppElement, StarfoldAppEventMap, View } from "./types.ts";

const PROPERTIES = ["recipe", "selection", "view", "src"] as const;

/** Defines <starfold-app>. The class is created here because a server has no `HTMLElement`. */
export function defineAppElement(): void {
  class AppElement extends HTMLElement implements StarfoldAppElement {
    static readonly observedAttributes = ["src", "view"];

    readonly #root = this.attachShadow({ mode: "open" });
    readonly #store = new AppStore({
      onLoad: ({ input, dataset: { source } }) =>
        this.#emit("starfold-load", {
          name: input.name,
          records: source.records,
          rejected: source.rejected,
        }),
      onError: (error) => this.#emitError(error),
      onReviewClick: (review) => this.#emit("starfold-reviewclick", { review }),
    });
    /** The read options that the host set. The user's corrections belong to one dataset. */
    #hostReadOptions: ReadOptions | undefined;
    /** Identifies the latest call of `open`. */
    #openCount = 0;
    /** Undoes the set-up. It is defined while the element is connected. */
    #disposers: (() => void)[] | undefined;

    get src(): string {
      return this.getAttribute("src") ?? "";
    }

    set src(url: string) {
      if (url) this.setAttribute("src", url);
      else this.removeAttribute("src");
    }

    get view(): View {
      const { route, session } = this.#store;
      return session.value
        ? resolveView(route.value.view, session.value.dataset)
        : route.value.view;
    }

    set view(value: View) {
      const view = VIEWS.find((name) => name === (value ?? "overview").toLowerCase());
      if (!view) {
        const message = `view must be one of ${VIEWS.join(", ")}, not ${JSON.stringify(value)}.`;
        throw new StarfoldError("invalid-argument", message);
      }
      if (view !== this.#store.route.value.view) this.#store.route.value = { view };
    }

    get recipe(): Recipe {
      return JSON.parse(JSON.stringify(this.#store.recipe));
    }

    set recipe(value: Recipe) {
      const recipe = parseRecipe(value ?? { version: 1 });
      this.#hostReadOptions = recipe.read;
      this.#setRecipe(recipe);
    }

    get selection(): Selection {
      return this.recipe.selection ?? {};
    }

    set selection(selection: Selection) {
      if (JSON.stringify(selection ?? {}) === JSON.stringify(this.selection)) return;
      this.#setRecipe(parseRecipe({ ...this.recipe, selection: selection ?? {} }));
    }

    async open(inputs: Inputs, { name, ...options }: ElementOpenOptions = {}): Promise<void> {
      const callId = ++this.#openCount;
      const input = await toDatasetInput(inputs, name).catch((error) => {
        this.#emitError(error);
        throw error;
      });
      this.#configureStore();
      const read = { ...this.#hostReadOptions, ...options };
      const recipe = { ...this.recipe, read: Object.keys(read).length > 0 ? read : undefined };
      const outcome =
        callId === this.#openCount
          ? await this.#store.open(input, recipe, { isStrict: true })
          : new StarfoldError("cancelled", "A later call of open superseded this one.");
      if (outcome instanceof Error) throw outcome;
    }

    attributeChangedCallback(name: string, previous: string | null, value: string | null): void {
      if (name === "view") this.view = value as View;
      else if (this.#disposers && value !== previous) this.#openSrc();
    }

    async connectedCallback(): Promise<void> {
      if (this.#disposers) return;
      // A property that was set before the element was defined shadows its accessor.
      for (const name of PROPERTIES.filter((name) => Object.hasOwn(this, name))) {
        const value = this[name];
        delete (this as Partial<AppElement>)[name];
        Object.assign(this, { [name]: value });
      }
      const disposers = [this.#watchSelection()];
      this.#disposers = disposers;
      this.#configureStore();
      if (this.hasAttribute("history")) disposers.push(syncWithHistory(this.#store.route));
      if (this.src) this.#openSrc();
      const { mountApp } = await import("../app/mount.tsx");
      if (this.#disposers === disposers) disposers.push(mountApp(this.#root, this.#store));
    }

    async disconnectedCallback(): Promise<void> {
      // An element that is only being moved is connected again by now, and keeps its dataset.
      await undefined;
      if (this.isConnected) return;
      for (const dispose of this.#disposers ?? []) dispose();
      this.#disposers = undefined;
      this.#openCount++;
      this.#store.close();
    }

    #configureStore(): void {
      const threads = this.getAttribute("threads");
      this.#store.remembersSettings = this.hasAttribute("remember-settings");
      this.#store.engine = {
        assetsUrl: this.getAttribute("assets-url") ?? undefined,
        modelsUrl: this.getAttribute("models-url") ?? undefined,
        workerUrl: this.getAttribute("worker-url") ?? undefined,
        threads: threads === null ? undefined : Number(threads),
      };
    }

    /** A failure is reported by the `starfold-error` event. */
    #openSrc(): void {
      if (this.src) this.open(this.src).catch(() => {});
      else this.#store.close();
    }

    #setRecipe(recipe: Recipe): void {
      void this.#store.setRecipe(structuredClone(recipe));
    }

    #watchSelection(): () => void {
      let previous = "{}";
      return effect(() => {
        const json = JSON.stringify(this.#store.session.value?.recipe.value.selection ?? {});
        if (json === previous) return;
        previous = json;
        untracked(() => this.#emit("starfold-selectionchange", { selection: JSON.parse(json) }));
      });
    }

    #emitError(error: unknown): void {
      const { code, message } = error as StarfoldError;
      this.#emit("starfold-error", { error: error as Error, code, message });
    }

    #emit<K extends keyof StarfoldAppEventMap>(type: K, detail: StarfoldAppEventMap[K]["detail"]) {
      this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
    }
  }
  customElements.define("starfold-app", AppElement);
}
