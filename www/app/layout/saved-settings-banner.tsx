import { Button, IconButton } from "../components/controls.tsx";
import { formatStep } from "../format/steps.ts";
import { useStore } from "../state/app-store.ts";
import { forgetSettings } from "../state/saved-settings.ts";
import { describeSelection } from "../state/selection.ts";
import { useSession } from "../state/session.ts";

/** Offers the settings that were last used on a file with the same columns. */
export function SavedSettingsBanner() {
  const store = useStore();
  const { dataset } = useSession();
  const recipe = store.savedRecipe.value;
  if (!recipe) return null;
  const dismiss = () => {
    store.savedRecipe.value = undefined;
  };
  const apply = () => {
    dismiss();
    void store.setRecipe(recipe);
  };
  const forget = () => {
    dismiss();
    forgetSettings(store.layoutKey);
  };
  const summary = [
    recipe.definitions && "Your topics",
    describeSelection(recipe.selection ?? {}, dataset),
    ...(recipe.steps ?? []).map(formatStep),
  ];
  return (
    <section class="banner page" aria-label="Saved settings">
      <p>
        You have settings from a file with these columns.{" "}
        <span class="text-muted">{summary.filter(Boolean).join(" · ")}</span>
      </p>
      <Button variant="primary" onClick={apply}>
        Apply settings
      </Button>
      <Button onClick={forget}>Forget settings</Button>
      <IconButton icon="close" label="Not now" onClick={dismiss} />
    </section>
  );
}
