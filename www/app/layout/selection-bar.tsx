import { useEffect, useState } from "preact/hooks";
import { Chip, LinkButton, Switch } from "../components/controls.tsx";
import { Icon } from "../components/icon.tsx";
import { ConditionChips, FilterPopover, RatingFilter } from "../features/filters/index.tsx";
import { formatStep } from "../format/steps.ts";
import { formatCount, formatInteger } from "../format/values.ts";
import { useStore } from "../state/app-store.ts";
import { useQuery, useSelectionQuery } from "../state/query.ts";
import { listConditions } from "../state/selection.ts";
import { useSession } from "../state/session.ts";

const SEARCH_DEBOUNCE_MS = 200;

/** The selection and the steps that apply to every view. */
export function SelectionBar() {
  const store = useStore();
  const { dataset, recipe, filters, setFilters, updateRecipeWithUndo } = useSession();
  const { steps = [] } = recipe.value;
  const { text, rating } = dataset.source.fields;
  const hasChips = steps.length + listConditions(filters.value, dataset).length > 0;
  const filterProps = { selection: filters.value, onChange: setFilters };
  // The store also removes the later steps and the filters that depend on the step.
  const removeStep = (index: number) =>
    store.setRecipe({ ...store.recipe, steps: steps.toSpliced(index, 1) });
  const clearAll = () =>
    updateRecipeWithUndo("Showing everything again.", { selection: undefined, steps: undefined });
  return (
    <section class="selection-bar page" part="selection-bar" aria-label="Selection">
      <div class="row">
        {text && <SearchInput />}
        {rating && <RatingFilter {...filterProps} />}
        <FilterPopover label="Filter" {...filterProps} />
        {text && <DuplicatesSwitch />}
      </div>
      {hasChips && (
        <div class="row">
          {steps.map((step, index) => (
            <Chip key={index} label={formatStep(step)} onRemove={() => removeStep(index)} />
          ))}
          <ConditionChips {...filterProps} />
          <LinkButton variant="caption" onClick={clearAll}>
            Clear all
          </LinkButton>
          <SelectionCount />
        </div>
      )}
    </section>
  );
}

function SearchInput() {
  const { filters, setFilters } = useSession();
  const [draft, setDraft] = useState<string>();
  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(() => {
      setFilters({ ...filters.value, search: draft.trim() ? draft : undefined });
      setDraft(undefined);
    }, SEARCH_DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [draft, filters, setFilters]);
  return (
    <label class="search" aria-busy={draft !== undefined}>
      <Icon name="search" />
      <input
        class="input"
        part="input"
        type="search"
        aria-label="Search reviews"
        placeholder="Search reviews"
        value={draft ?? filters.value.search ?? ""}
        onInput={(event) => setDraft(event.currentTarget.value)}
      />
    </label>
  );
}

function DuplicatesSwitch() {
  const { dataset, filters, setFilters } = useSession();
  const { result } = useQuery(["duplicates"], () => dataset.bag.duplicates(), {
    isBackground: true,
  });
  const isOn = filters.value.duplicates === "remove";
  if (!isOn && !result?.duplicates) {
    return result && <span class="caption align-end duplicates">No duplicates</span>;
  }
  const onChange = (checked: boolean) =>
    setFilters({ ...filters.value, duplicates: checked ? "remove" : undefined });
  return (
    <span class="align-end duplicates" title="The same text from the same person, more than once">
      <Switch checked={isOn} onChange={onChange}>
        Leave out {result ? formatCount(result.duplicates, "duplicate") : "duplicates"}
      </Switch>
    </span>
  );
}

function SelectionCount() {
  const { dataset, stages, unfiltered } = useSession();
  const total = useQuery(["unfiltered count", stages.value.beforeSelection], () =>
    unfiltered.value.perReview().count(),
  );
  const selected = useSelectionQuery(["count"], (bag) => bag.perReview().count());
  const isPending = total.isPending || selected.isPending;
  const noun = dataset.hasReviews ? "review" : "record";
  return (
    <span
      class={`caption align-end ${isPending ? "stale" : ""}`}
      role="status"
      aria-busy={isPending}
    >
      {selected.result !== undefined &&
        total.result !== undefined &&
        `${formatInteger(selected.result)} of ${formatCount(total.result, noun)}`}
    </span>
  );
}
