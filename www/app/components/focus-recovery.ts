// Keeps the keyboard focus nearby when the focused control is removed or disabled.

const LANDMARKS = ".popover, dialog, section, header, main";
const FOCUSABLE = ":is(button, input, select):enabled";

const listFocusable = (container: Element) =>
  [...container.querySelectorAll<HTMLElement>(FOCUSABLE)].filter(
    (element) => element.getClientRects().length > 0,
  );

/** Moves a lost focus to the control that takes its index. Returns a function that stops it. */
export function watchFocus(root: HTMLElement): () => void {
  let focused: Element | undefined;
  /** The landmarks around `focused`, innermost first, and its index among the controls of each. */
  let positions: [container: Element, index: number][] = [];
  const hasFocus = () => root.contains((root.getRootNode() as Document).activeElement);

  function onFocusIn({ target }: FocusEvent) {
    focused = target as HTMLElement;
    positions = [];
    let container = focused.closest(LANDMARKS);
    while (container && root.contains(container)) {
      positions.push([container, listFocusable(container).indexOf(focused as HTMLElement)]);
      container = container.parentElement?.closest(LANDMARKS) ?? null;
    }
  }

  // Removal can also fire focusout. The timer lets the observer below handle that case first.
  function onFocusOut() {
    setTimeout(() => {
      if (!hasFocus()) focused = undefined;
    });
  }

  const observer = new MutationObserver(() => {
    const isLost = focused?.matches(":disabled") || (focused?.isConnected === false && !hasFocus());
    if (!isLost) return;
    const candidates = positions.flatMap(([container, index]) => {
      const controls = listFocusable(container);
      return controls[Math.max(index, 0)] ?? controls.at(-1) ?? [];
    });
    (candidates[0] ?? root).focus({ preventScroll: true });
  });
  observer.observe(root, { subtree: true, childList: true, attributeFilter: ["disabled"] });
  root.addEventListener("focusin", onFocusIn);
  root.addEventListener("focusout", onFocusOut);
  return () => {
    observer.disconnect();
    root.removeEventListener("focusin", onFocusIn);
    root.removeEventListener("focusout", onFocusOut);
  };
}
