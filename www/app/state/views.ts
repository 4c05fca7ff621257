/** The app's views, in tab order. */
export const VIEWS = [
  "overview",
  "topics",
  "phrases",
  "groups",
  "reviews",
  "table",
  "source",
] as const;

/** The name of a view. */
export type View = (typeof VIEWS)[number];
