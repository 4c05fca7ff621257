// The state of one instance of the app: the open dataset, the load in progress and notifications.
import { batch, type Signal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import {
  type EngineOptions,
  type Progress,
  preload,
  type ReadOptions,
  type Recipe,
  type Review,
} from "starfold";
import { formatError } from "../format/errors.ts";
import { type Dataset, type DatasetInput, loadDataset } from "./dataset.ts";
import { type FittedRecipe, fitRecipe, formatRemovedParts } from "./fit-recipe.ts";
import type { Notification } from "./notification.ts";
import { type LoadResult, loadOrDetect, reloadWithRenamedFields } from "./read-fallback.ts";
import type { Route } from "./route.ts";
import { getLayoutKey, loadSettings, saveSettings } from "./saved-settings.ts";
import { createSession, type Session } from "./session.ts";

/** A load in progress. */
export interface LoadTask {
  input: DatasetInput;
  /** The settings to apply when the load ends. They may change until then. */
  recipe: Recipe;
  /** Whether `input` is the open dataset, read again with other options. */
  isReload: boolean;
  /** Read options that do not fit fail the load, instead of being skipped. */
  isStrict: boolean;
  startedAt: number;
  progress: Signal<Progress>;
  controller: AbortController;
}

/** Callbacks for a page that embeds the app. */
export interface HostCallbacks {
  onLoad(session: Session): void;
  onError(error: unknown): void;
  onReviewClick(review: Review): void;
}

const EMPTY_RECIPE: Recipe = { version: 1 };

/** The root of the app's state. */
export class AppStore {
  engine: EngineOptions = {};
  remembersSettings = false;
  readonly session = signal<Session>();
  readonly loadTask = signal<LoadTask>();
  /** Why the last input could not be read. */
  readonly loadError = signal<string>();
  readonly notification = signal<Notification>();
  readonly route = signal<Route>({ view: "overview" });
  /** Settings saved for the open dataset's layout, until they are applied or dismissed. */
  readonly savedRecipe = signal<Recipe>();
  /** The storage key of the open dataset, from its columns before any correction. */
  layoutKey = "";
  /** A recipe that waits for data, or is being fitted to the open dataset. */
  #pendingRecipe: Recipe | undefined;

  constructor(readonly host?: HostCallbacks) {}

  /** The latest settings, including those that wait for a load. */
  get recipe(): Recipe {
    const pending = this.loadTask.value?.recipe ?? this.#pendingRecipe;
    return pending ?? this.session.value?.recipe.value ?? EMPTY_RECIPE;
  }

  /** Loads `input`. The open dataset stays open until then. A failure is shown, and returned. */
  async open(
    input: DatasetInput,
    recipe = this.#pendingRecipe,
    { isStrict = false } = {},
  ): Promise<Session | Error> {
    this.cancelLoad();
    const task: LoadTask = {
      input,
      recipe: recipe ?? EMPTY_RECIPE,
      isReload: input === this.session.value?.input,
      isStrict,
      startedAt: performance.now(),
      progress: signal({ bytes: 0, records: 0 }),
      controller: new AbortController(),
    };
    batch(() => {
      this.loadError.value = this.notification.value = undefined;
      this.loadTask.value = task;
    });
    try {
      return await this.#runLoadTask(task);
    } catch (error) {
      if (!task.controller.signal.aborted) this.#reportLoadError(task, error);
      return error as Error;
    }
  }

  /** Replaces the settings. The dataset is read again if the read options differ. */
  async setRecipe(recipe: Recipe): Promise<void> {
    const task = this.loadTask.value;
    const session = this.session.value;
    const input = task?.input ?? session?.input;
    const hasSameRead = JSON.stringify(recipe.read) === JSON.stringify(this.recipe.read);
    if (input && !hasSameRead) await this.open(input, recipe);
    else if (task) task.recipe = recipe;
    else {
      this.#pendingRecipe = recipe;
      if (session) await this.#applyPendingRecipe(session, recipe);
    }
  }

  /** Reads the dataset again with changed options. Corrections made during a reload accumulate. */
  updateReadOptions(update: (read: ReadOptions) => ReadOptions | undefined): void {
    const { recipe } = this;
    void this.setRecipe({ ...recipe, read: update(recipe.read ?? {}) });
  }

  notify(text: string, action?: Notification["action"]): void {
    this.notification.value = { text, action };
  }

  /** Starts the engine ahead of a load. If it cannot start, the load reports why. */
  preloadEngine(): void {
    preload(this.engine).catch(() => {});
  }

  cancelLoad(): void {
    this.loadTask.value?.controller.abort();
    this.loadTask.value = undefined;
  }

  /** Cancels any load and closes the dataset. */
  close(): void {
    this.cancelLoad();
    void this.session.value?.dataset.bag.close();
    this.session.value = this.#pendingRecipe = undefined;
  }

  async #applyPendingRecipe(session: Session, recipe: Recipe): Promise<void> {
    const fitted = await fitRecipe(recipe, session.dataset).catch((error) => {
      if (this.#pendingRecipe === recipe) this.notify(formatError(error));
    });
    if (this.#pendingRecipe !== recipe) return;
    this.#pendingRecipe = undefined;
    if (!fitted) return;
    const unset = Object.keys(session.recipe.value).map((key) => [key, undefined]);
    session.updateRecipe({ ...Object.fromEntries(unset), ...fitted.recipe });
    if (fitted.removed.length > 0) this.notify(formatRemovedParts(fitted.removed));
  }

  async #loadInput(task: LoadTask): Promise<LoadResult> {
    const { signal } = task.controller;
    const onProgress = (progress: Progress) => {
      task.progress.value = progress;
    };
    const load = (read?: ReadOptions) =>
      loadDataset(task.input, read, { ...this.engine, signal, onProgress });
    const { read } = task.recipe;
    const previous = task.isReload && this.session.value?.dataset;
    if (previous) return reloadWithRenamedFields(load, read, previous);
    return task.isStrict ? { dataset: await load(read), read } : loadOrDetect(load, read);
  }

  async #runLoadTask(task: LoadTask): Promise<Session> {
    const { dataset, read, warning } = await this.#loadInput(task);
    try {
      let requested: Recipe;
      let fitted: FittedRecipe;
      do {
        requested = task.recipe;
        fitted = await fitRecipe({ ...requested, read }, dataset);
      } while (requested !== task.recipe);
      task.controller.signal.throwIfAborted();
      const session = this.#startSession(task, dataset, fitted.recipe);
      const message = `${warning ?? ""} ${formatRemovedParts(fitted.removed)}`.trim();
      if (message) this.notify(message);
      this.host?.onLoad(session);
      return session;
    } catch (error) {
      await dataset.bag.close();
      throw error;
    }
  }

  #startSession({ input, isReload }: LoadTask, dataset: Dataset, recipe: Recipe): Session {
    const previous = this.session.value;
    const onRecipeChange = (changed: Recipe) => {
      const task = this.loadTask.value;
      if (task?.isReload) task.recipe = { ...changed, read: task.recipe.read };
      if (this.remembersSettings) saveSettings(this.layoutKey, changed, dataset.source);
    };
    const { engine, route, notification } = this;
    const controls = (isReload && previous?.controls) || signal({});
    const options = { input, engine, route, notification, controls, onRecipeChange };
    const session = createSession(dataset, recipe, options);
    const hasSettings = JSON.stringify(recipe) !== JSON.stringify(EMPTY_RECIPE);
    batch(() => {
      this.session.value = session;
      this.loadTask.value = this.#pendingRecipe = undefined;
      if (isReload || hasSettings) this.savedRecipe.value = undefined;
      if (!isReload) {
        this.layoutKey = getLayoutKey(dataset.source);
        // A host chooses the view itself.
        route.value = { view: this.host ? route.value.view : "overview" };
      }
      if (isReload || hasSettings) onRecipeChange(recipe);
      else if (this.remembersSettings) this.savedRecipe.value = loadSettings(this.layoutKey);
    });
    void previous?.dataset.bag.close();
    return session;
  }

  #reportLoadError({ isReload }: LoadTask, error: unknown): void {
    batch(() => {
      if (isReload) this.notify(formatError(error));
      else this.loadError.value = formatError(error);
      this.loadTask.value = undefined;
    });
    this.host?.onError(error);
  }
}

/** The store of the enclosing app. The HTML report has none. */
export const StoreContext = createContext(undefined as unknown as AppStore);

/** See {@link StoreContext}. */
export const useStore = () => useContext(StoreContext);
