import type { Include } from "../generated/types.ts";

/** The values of a report's `include` option. */
export const INCLUDES: readonly Include[] = [
  "topics",
  "complaints",
  "compare",
  "timeline",
  "trends",
  "ranking",
  "helpfulness",
  "duplicates",
];
