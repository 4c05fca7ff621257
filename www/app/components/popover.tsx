import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface Props {
  /** The accessible name of the button and the popover. */
  label: string;
  /** The contents of the button. */
  trigger: ComponentChildren;
  class?: string;
  /** Rendered only while open, so that its queries run only then. */
  children: (close: () => void) => ComponentChildren;
}

/** A button with a native popover, which provides Escape, light dismissal and focus order. */
export function Popover({ label, trigger, class: variant = "button", children }: Props) {
  const button = useRef<HTMLButtonElement>(null);
  const popover = useRef<HTMLDivElement>(null);
  const [isOpen, setIsOpen] = useState(false);
  // Linked by element: an id could clash with another instance's.
  useLayoutEffect(() => {
    if (button.current) button.current.popoverTargetElement = popover.current;
  }, []);
  return (
    <>
      <button
        ref={button}
        type="button"
        class={variant}
        part={variant === "button" ? "button" : undefined}
        aria-label={label}
        title={label}
      >
        {trigger}
      </button>
      <div
        ref={popover}
        popover="auto"
        class="popover"
        role="dialog"
        aria-label={label}
        onBeforeToggle={(event) => setIsOpen(event.newState === "open")}
      >
        {isOpen && children(() => popover.current?.hidePopover())}
      </div>
    </>
  );
}
