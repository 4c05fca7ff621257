// One dataset and the user's settings for it.
import { computed, type Signal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { EngineOptions, Reading, Recipe, Selection } from "starfold";
import type { Dataset, DatasetInput } from "./dataset.ts";
import type { Notification } from "./notification.ts";
import { QueryCache } from "./query-cache.ts";
import type { Route } from "./route.ts";
import { isEmptySelection, nestFilters, unnestFilters, updateSelection } from "./selection.ts";
import { splitSteps } from "./steps.ts";

/** The state that outlives a session. */
export interface SessionOptions {
  input: DatasetInput;
  engine: EngineOptions;
  route: Signal<Route>;
  notification: Signal<Notification | undefined>;
  /** The values of the views' controls, by name. */
  controls: Signal<Record<string, unknown>>;
  onRecipeChange?(recipe: Recipe): void;
}

/** See {@link createSession}. */
export type Session = ReturnType<typeof createSession>;

let nextSessionId = 0;

/** Every setting that affects a count is in the recipe, so a saved recipe reproduces the screen. */
export function createSession(dataset: Dataset, initialRecipe: Recipe, options: SessionOptions) {
  const { notification } = options;
  const recipe = signal(initialRecipe);
  const selection = computed(() => recipe.value.selection ?? {});
  const stages = computed(() => splitSteps(recipe.value, dataset));
  const reading = computed((): Reading => {
    const { textRules, language, stopwords, phrasesIn } = recipe.value;
    return { textRules, language, stopwords, phrasesIn };
  });
  const unfiltered = computed(() =>
    dataset.bag.apply({ version: 1, steps: stages.value.beforeSelection }),
  );

  function updateRecipe(changes: Partial<Recipe>) {
    recipe.value = { ...recipe.value, ...changes };
    // A later Undo would also revert this change.
    if (notification.value?.action) notification.value = undefined;
    options.onRecipeChange?.(recipe.value);
  }

  return {
    ...options,
    id: nextSessionId++,
    dataset,
    queryCache: new QueryCache(),
    recipe,
    reading,
    stages,
    /** The selection in the form that the filter controls edit. */
    filters: computed(() => unnestFilters(selection.value)),
    /** The records after the steps that precede the selection. */
    unfiltered,
    /** The selected reviews, which analyses read. */
    selected: computed(() => unfiltered.value.where(selection.value, reading.value)),
    /** JSON that identifies `selected`. */
    selectedKey: computed(() => [stages.value.beforeSelection, selection.value, reading.value]),
    /** The selected records after all steps, which the table and exports read. */
    rows: computed(() =>
      unfiltered.value
        .recordsWhere(selection.value, reading.value)
        .apply({ version: 1, steps: stages.value.afterSelection }),
    ),
    updateRecipe,
    /** Applies `changes` and shows `text` with an Undo action. */
    updateRecipeWithUndo(text: string, changes: Partial<Recipe>) {
      const keys = Object.keys(changes) as (keyof Recipe)[];
      const previous = Object.fromEntries(keys.map((key) => [key, recipe.value[key]]));
      updateRecipe(changes);
      notification.value = { text, action: { label: "Undo", run: () => updateRecipe(previous) } };
    },
    setFilters(filters: Selection) {
      const next = nestFilters(updateSelection(filters));
      updateRecipe({ selection: isEmptySelection(next) ? undefined : next });
    },
  };
}

/** The session of the enclosing workspace or report. */
export const SessionContext = createContext(undefined as unknown as Session);

/** See {@link SessionContext}. */
export const useSession = () => useContext(SessionContext);

/** Like `useState`, but the value is kept when the user leaves the view. */
export function useControl<T>(name: string, initialValue: T): [T, (value: T) => void] {
  const { controls } = useSession();
  const setValue = (value: T) => {
    controls.value = { ...controls.value, [name]: value };
  };
  return [(controls.value[name] as T | undefined) ?? initialValue, setValue];
}
