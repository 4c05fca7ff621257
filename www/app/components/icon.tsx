const ICON_PATHS = {
  close: "m4.5 4.5 7 7m0-7-7 7",
  down: "m4.5 6.5 3.5 3.5 3.5-3.5",
  download: "M8 2.5v7.5M5 7l3 3 3-3M3 13h10",
  filter: "M2.5 4.5h11M4.5 8h7M6.5 11.5h3",
  hide: "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11M4.2 11.8l7.6-7.6",
  info: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2m0 5.5V11m0-5.8v.1",
  plus: "M8 3.5v9M3.5 8h9",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9m3.3 7.8 3.2 3.2",
  more: "M3.5 8h.1M8 8h.1m4.4 0h.1M3.5 7.6v.8M8 7.6v.8m4.5-.8v.8",
};

/** The name of an icon. */
export type IconName = keyof typeof ICON_PATHS;

/** A decorative icon: its parent carries the accessible name. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICON_PATHS[name]} />
    </svg>
  );
}

/** The logo and the product name. */
export function Brand() {
  return (
    <span class="brand">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path fill="var(--negative)" d="M11.5 1.5 8.4 8.3.6 9.2l5.8 5.3-1.5 7.7 6.6-3.7z" />
        <path fill="var(--positive)" d="m12.5 1.5 3.1 6.8 7.8.9-5.8 5.3 1.5 7.7-6.6-3.7z" />
      </svg>
      Starfold
    </span>
  );
}
