import { useState } from "preact/hooks";
import { Input, Select, ValidationMessage } from "../../components/controls.tsx";
import { Panel } from "../../components/panel.tsx";
import { CONTROL_LABELS } from "../../format/errors.ts";
import type { Source } from "../../state/dataset.ts";
import { describeSentimentRanges, getThresholds, updateThreshold } from "../../state/ratings.ts";
import { useSession } from "../../state/session.ts";
import {
  createBooleanOptions,
  type FileOptions,
  useReadOptions,
  withCurrentOption,
} from "./read-options.ts";

type Scale = NonNullable<Source["scale"]>;

const DEFAULT_HELPFUL_ABOVE = 0.75;

const HELP = `A rating is negative up to one limit and positive from the other. Those between are
  neutral. A review is helpful when more than the given share of its votes say so.`;

/** Why `value` cannot be the `key` of `scale`, if it cannot. */
function validateScaleValue({ min, max }: Scale, key: keyof Scale, value: number) {
  if (key === "min") return value < max ? undefined : `below the highest rating (${max})`;
  if (key === "max") return value > min ? undefined : `above the lowest rating (${min})`;
  return value >= min && value <= max ? undefined : `on the scale, from ${min} to ${max}`;
}

/** Controls for the rating scale, the helpfulness threshold and the date order. */
export function ScalePanel() {
  const { dataset } = useSession();
  const { file, effective, update } = useReadOptions();
  const fields = file?.options.fields ?? dataset.source.fields;
  const detectedScale = (file ? file.options.scale : dataset.source.scale) as Scale | undefined;
  const scale = detectedScale && {
    ...detectedScale,
    min: effective.scale?.min ?? detectedScale.min,
    max: effective.scale?.max ?? detectedScale.max,
  };
  const [error, setError] = useState<string>();

  const renderInput = (
    label: string,
    current: number,
    validate: (value: number) => string | undefined,
    getChanges: (value: number, overrides: FileOptions) => FileOptions,
  ) => (
    <Input
      label={label}
      key={`${file?.name} ${label} ${current}`}
      type="number"
      step="any"
      defaultValue={current}
      onChange={({ currentTarget }) => {
        const value = currentTarget.valueAsNumber;
        const expected = Number.isNaN(value) ? "a number" : validate(value);
        setError(
          expected && `“${label}” must be ${expected}, not ${currentTarget.value || "empty"}.`,
        );
        if (expected) currentTarget.valueAsNumber = current;
        else update((overrides) => getChanges(value, overrides));
      }}
    />
  );

  const renderScaleInputs = (scale: Scale) => {
    const thresholds = getThresholds(dataset, scale);
    return (["min", "max", "negativeUpTo", "positiveFrom"] as const).map((key) =>
      renderInput(
        CONTROL_LABELS[`scale.${key}`],
        { ...scale, ...thresholds }[key],
        (value) => validateScaleValue(scale, key, value),
        (value, overrides) => {
          if (key === "negativeUpTo" || key === "positiveFrom") {
            const current = { ...thresholds, ...overrides.scale };
            const updated = updateThreshold(
              dataset,
              getThresholds(dataset, { ...scale, ...current }),
              key,
              value,
            );
            return { scale: { ...overrides.scale, ...updated } };
          }
          // Thresholds that were set for other bounds are detected again.
          return { scale: { min: overrides.scale?.min, max: overrides.scale?.max, [key]: value } };
        },
      ),
    );
  };

  const subtitle = file ? `In ${file.name}` : describeSentimentRanges(dataset).join(", ");
  return (
    <Panel
      title="Meaning"
      variant="third"
      subtitle={subtitle || "No field is read as a rating"}
      help={HELP}
    >
      <div class="field-grid">
        {scale && renderScaleInputs(scale)}
        {fields.votes &&
          renderInput(
            CONTROL_LABELS.helpfulAbove,
            effective.helpfulAbove ?? DEFAULT_HELPFUL_ABOVE,
            (value) => (value >= 0 && value <= 1 ? undefined : "from 0 to 1"),
            (helpfulAbove) => ({ helpfulAbove }),
          )}
        {fields.time && <DateOrderSelect appliesToAllFiles={false} />}
        <ValidationMessage message={error} />
      </div>
    </Panel>
  );
}

/** Chooses whether the day or the month comes first, and the year where that is in doubt. */
export function DateOrderSelect({ appliesToAllFiles = true }) {
  const { problems } = useSession().dataset.source;
  const { effective, update } = useReadOptions({ appliesToAllFiles });
  const needsYearOrder =
    effective.yearFirst !== undefined || problems.some(({ option }) => option === "yearFirst");
  const renderSelect = (key: "dayFirst" | "yearFirst", trueLabel: string, falseLabel: string) => (
    <Select
      label={CONTROL_LABELS[key]}
      options={withCurrentOption(
        effective[key],
        createBooleanOptions(trueLabel, falseLabel),
        "Not known",
      )}
      value={effective[key]}
      onChange={(value) => update(() => ({ [key]: value }))}
    />
  );
  return (
    <>
      {needsYearOrder && renderSelect("yearFirst", "In 2024", "In 2005")}
      {renderSelect("dayFirst", "1 February", "January 2")}
    </>
  );
}
