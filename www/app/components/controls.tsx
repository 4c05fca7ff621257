import type { ComponentChildren, ComponentProps } from "preact";
import { useState } from "preact/hooks";
import { Icon, type IconName } from "./icon.tsx";

/** A value and its label. */
export type Option<T> = readonly [value: T, label: string];

/** Options whose labels are their values. */
export const toOptions = (names: readonly string[]) =>
  names.map((name): Option<string> => [name, name]);

interface ChoiceProps<T> {
  label: string;
  options: readonly Option<T>[];
  value: T;
  onChange(value: T): void;
}

/** A labelled drop-down list. */
export function Select<T>({ label, options, value, onChange }: ChoiceProps<T>) {
  return (
    <label class="field">
      <span>{label}</span>
      <select
        class="input"
        part="input"
        value={options.findIndex(([option]) => option === value)}
        onChange={({ currentTarget }) => {
          const option = options[currentTarget.selectedIndex];
          if (option) onChange(option[0]);
        }}
      >
        {options.map(([, name], index) => (
          <option key={index} value={index}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

/** A row of toggle buttons. */
export function SegmentedControl<T>(
  props: Omit<ChoiceProps<T>, "value"> & { pressed: readonly T[] },
) {
  return (
    <fieldset class="segmented-control" aria-label={props.label}>
      {props.options.map(([option, name]) => (
        <button
          key={name}
          type="button"
          aria-pressed={props.pressed.includes(option)}
          onClick={() => props.onChange(option)}
        >
          {name}
        </button>
      ))}
    </fieldset>
  );
}

/** An on-off switch. */
export function Switch(props: {
  checked: boolean;
  onChange(checked: boolean): void;
  children: ComponentChildren;
}) {
  return (
    <label class="switch">
      <input
        type="checkbox"
        role="switch"
        checked={props.checked}
        aria-checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <span>{props.children}</span>
    </label>
  );
}

interface ButtonProps {
  onClick(): void;
  children: ComponentChildren;
  /** Additional CSS classes. */
  variant?: string;
  title?: string;
  disabled?: boolean;
}

/** A button with a border. */
export function Button({ variant = "", ...props }: ButtonProps) {
  return <button type="button" class={`button ${variant}`} part="button" {...props} />;
}

/** A button styled as inline text. */
export function LinkButton({ variant = "", ...props }: ButtonProps) {
  return <button type="button" class={`link ${variant}`} {...props} />;
}

/** A button that shows only an icon. */
export function IconButton(props: { icon: IconName; label: string; onClick(): void }) {
  const { icon, label, onClick } = props;
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

/** An active setting, with a button that removes it. */
export function Chip(props: { label: string; removeLabel?: string; onRemove(): void }) {
  const { label, removeLabel = `Remove ${label}`, onRemove } = props;
  return (
    <span class="chip" part="chip">
      <span class="truncate">{label}</span>
      <IconButton icon="close" label={removeLabel} onClick={onRemove} />
    </span>
  );
}

/** A labelled input. */
export function Input({ label, ...input }: { label: string } & ComponentProps<"input">) {
  return (
    <label class="field">
      <span>{label}</span>
      <input class="input" part="input" {...input} />
    </label>
  );
}

/** A required text input of a {@link Form}. */
export function TextField(props: {
  label: string;
  name: string;
  placeholder?: string;
  defaultValue?: string;
}) {
  return <Input required pattern=".*\S.*" autocomplete="off" {...props} />;
}

/** Why a control's value was rejected. */
export function ValidationMessage({ message }: { message: string | undefined }) {
  return message ? (
    <p class="validation-message" role="alert">
      {message}
    </p>
  ) : null;
}

/** Returns the trimmed value of the form field `name`. */
export type GetFormValue = (name: string) => string;

/** A form that resets itself after a successful submission. */
export function Form(props: {
  submitLabel: string;
  /** Returns a message to reject the values. */
  validate?(getValue: GetFormValue): string | undefined;
  onSubmit(getValue: GetFormValue): void;
  children: ComponentChildren;
}) {
  const [error, setError] = useState<string>();
  return (
    <form
      class="form"
      onSubmit={(event) => {
        event.preventDefault();
        const formData = new FormData(event.currentTarget);
        const getValue = (name: string) => String(formData.get(name) ?? "").trim();
        const message = props.validate?.(getValue);
        setError(message);
        if (message) return;
        event.currentTarget.reset();
        props.onSubmit(getValue);
      }}
    >
      {props.children}
      <button type="submit" class="button" part="button">
        {props.submitLabel}
      </button>
      <ValidationMessage message={error} />
    </form>
  );
}

/** The items of a comma-separated list. */
export const splitCommaList = (text: string) => text.split(/\s*[,，、]\s*/).filter(Boolean);
