import { useState } from "preact/hooks";
import { count, first, it, role, type Selection } from "starfold";
import { Input, Select, toOptions } from "../../components/controls.tsx";
import { QueryResult } from "../../components/query-result.tsx";
import { formatInteger } from "../../format/values.ts";
import { createFieldAccessor, listFieldPaths, toLabel, useFields } from "../../state/fields.ts";
import { useQuery } from "../../state/query.ts";
import { formatGroupKey, nestFilters } from "../../state/selection.ts";
import { useControl, useSession } from "../../state/session.ts";
import { toggleItem } from "../../state/toggle-item.ts";

const MAX_VALUES = 50;
const MAX_LABEL_LENGTH = 200;

/** The props of every control that edits a selection. */
export interface FilterProps {
  selection: Selection;
  onChange(selection: Selection): void;
  /** The conditions that remain when a value is picked; `selection` by default. */
  baseSelection?: Selection;
  /** Whether `selection` applies within the app's selection, as one side of a comparison does. */
  isNested?: boolean;
}

/** Filters by the values of a field that the user chooses. */
export function FieldFilter(props: FilterProps) {
  const { dataset } = useSession();
  const [chosenPath, setChosenPath] = useControl<string | undefined>("filter.field", undefined);
  const [search, setSearch] = useState("");
  return (
    <QueryResult query={useFields()}>
      {(fields) => {
        const paths = listFieldPaths(fields, dataset);
        const path = paths.find((other) => other === chosenPath) ?? paths[0];
        if (path === undefined) return <p class="text-muted">These records have no fields.</p>;
        return (
          <div class="stack">
            <div class="field-grid">
              <Select
                label="Field"
                options={toOptions(paths)}
                value={path}
                onChange={setChosenPath}
              />
              <Input
                label="Find a value"
                type="search"
                onInput={({ currentTarget }) => setSearch(currentTarget.value)}
              />
            </div>
            <ValueList key={path} {...props} path={path} search={search.trim().toLowerCase()} />
          </div>
        );
      }}
    </QueryResult>
  );
}

/** The most frequent values that contain `search`, counted under all other conditions. */
function ValueList(props: FilterProps & { path: string; search: string }) {
  const { path, search, selection, baseSelection = selection, isNested, onChange } = props;
  const { dataset, stages, unfiltered, selected, selectedKey, reading } = useSession();
  const { expr, isProduct, getAllowed, setAllowed } = createFieldAccessor(path, dataset);
  const otherConditions = nestFilters(setAllowed([], baseSelection));
  const bagKey = isNested ? selectedKey.value : [stages.value.beforeSelection, reading.value];
  const query = useQuery(["values", bagKey, otherConditions, path, search], () => {
    const bag = isNested ? selected.value : unfiltered.value;
    const reviews = bag.where(otherConditions, reading.value).perReview();
    const name = (isProduct ? role("productName") : expr).fillNull(expr).toText();
    const isMatch = name.lower().contains(search).or(expr.toText().lower().contains(search));
    return (search ? reviews.filter(isMatch) : reviews)
      .foldby(expr, { count: count(), name: first(name) })
      .topk(MAX_VALUES, it.at(1).get("count"));
  });
  const allowed = getAllowed(selection);
  return (
    <QueryResult query={query} lines={4.9}>
      {(groups) => (
        <fieldset class="menu option-list" aria-label={`Values of ${path}`}>
          {groups.map(([key, { count, name }]) => {
            const value = toLabel(key);
            if (value === undefined) return null;
            const toggle = () => {
              if (isProduct && value !== null && name) dataset.productNames.set(value, name);
              onChange(setAllowed(toggleItem(allowed, value), baseSelection));
            };
            return (
              <button
                key={value}
                type="button"
                aria-pressed={!!allowed?.includes(value)}
                onClick={toggle}
              >
                <span class="truncate">{formatGroupKey(name).slice(0, MAX_LABEL_LENGTH)}</span>
                <span class="caption">{formatInteger(count)}</span>
              </button>
            );
          })}
          {groups.length === 0 && <p class="text-muted">No value matches.</p>}
        </fieldset>
      )}
    </QueryResult>
  );
}
