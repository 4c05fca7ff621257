// The public exports of the analyses.
export type {
  Comparison,
  Complaints,
  Concentration,
  Contrast,
  Duplicates,
  Helpfulness,
  Label,
  Period,
  PeriodUnit,
  PhraseSpec,
  Quote,
  Ranking,
  Reading,
  Recipe,
  RecipeStep,
  Report,
  Review,
  ReviewOrder,
  ReviewPage,
  Screening,
  Selection,
  SelectionProfile,
  Shift,
  Standing,
  ThemeCounts,
  Themes,
  Timeline,
  Topic,
  Trend,
  Trends,
  Votes,
} from "../generated/types.ts";
export * from "../topics/index.ts";
export { LANGUAGES } from "./reading.ts";
export { isRecipe, parseRecipe, pinRecipe } from "./recipe.ts";
export type { Includes, ReportOptions } from "./report.ts";
export type {
  CompareOptions,
  ComplaintOptions,
  RankingOptions,
  ReviewOptions,
  TimelineOptions,
  TrendOptions,
} from "./requests.ts";
export { intersectSelections } from "./selection.ts";
