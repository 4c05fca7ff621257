/** A message shown as a toast, with an optional action such as Undo. */
export interface Notification {
  text: string;
  action?: { label: string; run(): void };
}
