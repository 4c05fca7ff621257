import type { Signal } from "@preact/signals";
import { IconButton, LinkButton } from "../components/controls.tsx";
import type { Notification } from "../state/notification.ts";

/** The latest notification. It has no timeout, so its action stays available. */
export function Toast({ notification }: { notification: Signal<Notification | undefined> }) {
  const { text, action } = notification.value ?? {};
  const dismiss = () => {
    notification.value = undefined;
  };
  const runAction = () => {
    dismiss();
    action?.run();
  };
  return (
    <div class="toasts" role="status">
      {text && (
        <div part="toast">
          {text}
          {action && <LinkButton onClick={runAction}>{action.label}</LinkButton>}
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
