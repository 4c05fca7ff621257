import { useState } from "preact/hooks";
import type { RecipeStep, Schema } from "starfold";
import { Button, Form, LinkButton, TextField } from "../../components/controls.tsx";
import { Icon } from "../../components/icon.tsx";
import { Popover } from "../../components/popover.tsx";
import { formatInteger, formatRoundedPercent } from "../../format/values.ts";
import { toggleItem } from "../../state/toggle-item.ts";

const MAX_FIELDS = 200;
const DEFAULT_NESTED_FIELDS = 12;

const TYPE_LABELS = {
  object: "object",
  list: "list",
  string: "text",
  integer: "number",
  float: "number",
  bigint: "number",
  boolean: "yes/no",
} as const;

interface StepProps {
  /** The names that a new field must not take. */
  reservedNames: string[];
  onStep(step: RecipeStep): void;
}

/** The tree of fields, with the steps that each one allows. */
export function StructureTree({ schema, ...stepProps }: StepProps & { schema: Schema }) {
  const [checked, setChecked] = useState<string[]>([]);
  if (schema.fields.length === 0) {
    return <p class="text-muted">Each record is {formatType(schema)}, with no named fields.</p>;
  }
  const toggle = (name: string) => setChecked(toggleItem(checked, name));
  const isEmpty = checked.length === 0;
  const isAll = checked.length === schema.fields.length;
  return (
    <div class="stack">
      <FieldList parent={schema} prefix="" checkboxes={{ checked, toggle }} stepProps={stepProps} />
      <div class="row">
        <Button disabled={isEmpty} onClick={() => stepProps.onStep({ select: checked })}>
          Keep ticked
        </Button>
        <Button disabled={isEmpty || isAll} onClick={() => stepProps.onStep({ drop: checked })}>
          Drop ticked
        </Button>
      </div>
    </div>
  );
}

interface ListProps {
  parent: Schema;
  prefix: string;
  stepProps: StepProps;
  /** Only top-level fields have checkboxes. */
  checkboxes?: { checked: string[]; toggle(name: string): void };
  /** Whether the path goes through a list, and so reads its first item. */
  isInList?: boolean;
}

function FieldList({ parent, prefix, stepProps, checkboxes, isInList }: ListProps) {
  const [limit, setLimit] = useState(checkboxes ? MAX_FIELDS : DEFAULT_NESTED_FIELDS);
  const overflowLabel = `and ${formatInteger(parent.fields.length - limit)} more`;
  return (
    <ul class="tree">
      {parent.fields.slice(0, limit).map((field) => {
        const path = prefix + field.name;
        const presence = (field.count - field.types.null) / parent.types.object;
        const name = <span class="truncate">{field.name || "(no name)"}</span>;
        return (
          <li key={field.name}>
            <div class="tree-item">
              {checkboxes ? (
                <label>
                  <input
                    type="checkbox"
                    checked={checkboxes.checked.includes(path)}
                    onChange={() => checkboxes.toggle(path)}
                  />
                  {name}
                </label>
              ) : (
                name
              )}
              <span class="caption align-end nowrap">
                {formatType(field)}
                {presence > 0 && presence < 1 && ` · ${formatRoundedPercent(presence)}`}
              </span>
              <StepMenu {...stepProps} {...{ field, path, isInList }} isNested={!checkboxes} />
            </div>
            {field.fields.length > 0 && (
              <FieldList parent={field} prefix={`${path}.`} {...{ stepProps, isInList }} />
            )}
            {!!field.items?.fields.length && (
              <FieldList
                parent={field.items}
                prefix={`${path}.0.`}
                stepProps={stepProps}
                isInList
              />
            )}
          </li>
        );
      })}
      {parent.fields.length > limit && (
        <li class="tree-item caption">
          {limit < MAX_FIELDS ? (
            <LinkButton onClick={() => setLimit(MAX_FIELDS)}>{overflowLabel}</LinkButton>
          ) : (
            overflowLabel
          )}
        </li>
      )}
    </ul>
  );
}

function formatType({ types, items }: Schema): string {
  const labels = Object.entries(TYPE_LABELS)
    .filter(([type]) => types[type as keyof typeof TYPE_LABELS] > 0)
    .map(([, label]) =>
      label === "list" && items?.count
        ? `list of ${formatType(items).replace(/^(object|number|list)/, "$1s")}`
        : label,
    );
  return [...new Set(labels)].join(" or ") || "empty";
}

interface MenuProps extends StepProps {
  field: Schema;
  path: string;
  isNested: boolean;
  isInList?: boolean;
}

function StepMenu({ field, path, isNested, isInList, reservedNames, onStep }: MenuProps) {
  const { list, string } = field.types;
  if (!isNested && list + string === 0) return <span class="icon-button-spacer" />;
  const baseName = path.replaceAll(".0.", ".").replaceAll(".", "_");
  const validateName = (name: string) =>
    reservedNames.includes(name) ? `There is already a field named “${name}”.` : undefined;
  return (
    <Popover label={`Steps for ${path}`} class="icon-button" trigger={<Icon name="plus" />}>
      {(close) => {
        const addStep = (step: RecipeStep) => {
          close();
          onStep(step);
        };
        const renderDeriveForm = (label: string, suggestedName: string, length?: true) => {
          let name = suggestedName;
          for (let suffix = 2; reservedNames.includes(name); suffix++)
            name = `${suggestedName}_${suffix}`;
          return (
            <Form
              submitLabel="Add"
              validate={(getValue) => validateName(getValue("name"))}
              onSubmit={(getValue) => addStep({ derive: getValue("name"), from: path, length })}
            >
              <TextField label={label} name="name" defaultValue={name} />
            </Form>
          );
        };
        return (
          <div class="stack">
            {isInList && (
              <p class="caption">
                This reads the list’s first item. Flatten the list to get them all.
              </p>
            )}
            {isNested && renderDeriveForm("Its value, as a field named", baseName)}
            {list + string > 0 &&
              renderDeriveForm("Its length, as a field named", `${baseName}_length`, true)}
            {list > 0 && !isInList && (
              <Button onClick={() => addStep({ explode: path })}>
                Flatten: a row for each item
              </Button>
            )}
          </div>
        );
      }}
    </Popover>
  );
}
