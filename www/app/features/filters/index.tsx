// The controls that edit a selection: the app's own, or one side of a comparison.
import { useState } from "preact/hooks";
import type { Selection } from "starfold";
import {
  Chip,
  Input,
  type Option,
  SegmentedControl,
  Select,
  ValidationMessage,
} from "../../components/controls.tsx";
import { Icon } from "../../components/icon.tsx";
import { Popover } from "../../components/popover.tsx";
import { capitalize } from "../../format/values.ts";
import { formatRating, hasFewRatings, SENTIMENTS } from "../../state/ratings.ts";
import { listConditions, updateSelection } from "../../state/selection.ts";
import { useSession } from "../../state/session.ts";
import { toggleItem } from "../../state/toggle-item.ts";
import { FieldFilter, type FilterProps } from "./field.tsx";

const SENTIMENT_OPTIONS: Option<Selection["sentiment"]>[] = [
  [undefined, "Any"],
  ...SENTIMENTS.map((sentiment) => [sentiment, capitalize(sentiment)] as const),
];

const HELPFULNESS_OPTIONS: Option<boolean | undefined>[] = [
  [undefined, "Any"],
  [true, "Found helpful"],
  [false, "Not found helpful"],
];

/** A removable chip for each condition. */
export function ConditionChips({ selection, onChange }: FilterProps) {
  return listConditions(selection, useSession().dataset).map(({ label, remainder }, index) => (
    <Chip key={index} label={label} onRemove={() => onChange(remainder)} />
  ));
}

/** A toggle button for each rating, if there are few. */
export function RatingFilter({ selection, onChange }: FilterProps) {
  const { dataset } = useSession();
  if (dataset.ratings.length < 2 || !hasFewRatings(dataset)) return null;
  return (
    <SegmentedControl
      label="Rating"
      options={dataset.ratings.map(({ value }) => [value, formatRating(value, dataset)] as const)}
      pressed={selection.ratings ?? []}
      onChange={(rating) =>
        onChange(updateSelection(selection, { ratings: toggleItem(selection.ratings, rating) }))
      }
    />
  );
}

/** A popover that filters by date, sentiment, helpfulness and any field. */
export function FilterPopover({ label, ...props }: FilterProps & { label: string }) {
  const { rating, helpful, time } = useSession().dataset.source.fields;
  const { selection, baseSelection = selection, onChange } = props;
  const update = (changes: Selection) => onChange(updateSelection(baseSelection, changes));
  const trigger = (
    <>
      <Icon name="filter" /> {label}
    </>
  );
  return (
    <Popover label={label} trigger={trigger}>
      {() => (
        <div class="stack">
          {time && <DateRange selection={selection} onChange={update} />}
          {(rating || helpful) && (
            <div class="field-grid">
              {rating && (
                <Select
                  label="Sentiment"
                  options={SENTIMENT_OPTIONS}
                  value={selection.sentiment}
                  onChange={(sentiment) => update({ sentiment })}
                />
              )}
              {helpful && (
                <Select
                  label="Helpfulness"
                  options={HELPFULNESS_OPTIONS}
                  value={selection.helpful}
                  onChange={(helpful) => update({ helpful })}
                />
              )}
            </div>
          )}
          <FieldFilter {...props} />
        </div>
      )}
    </Popover>
  );
}

/** Two date inputs. A reversed range is reported and not applied. */
function DateRange({ selection, onChange }: FilterProps) {
  const [range, setRange] = useState({ from: selection.from, to: selection.to });
  const isReversed = ({ from, to }: typeof range) => !!from && !!to && from > to;
  const renderInput = (label: string, bound: "from" | "to") => (
    <Input
      label={label}
      type="date"
      max="9999-12-31"
      defaultValue={selection[bound]}
      onChange={({ currentTarget }) => {
        const next = { ...range, [bound]: currentTarget.value || undefined };
        setRange(next);
        if (!isReversed(next) && currentTarget.validity.valid) onChange(next);
      }}
    />
  );
  return (
    <div class="field-grid">
      {renderInput("From", "from")}
      {renderInput("To", "to")}
      <ValidationMessage
        message={isReversed(range) ? "“To” must not be earlier than “From”." : undefined}
      />
    </div>
  );
}
