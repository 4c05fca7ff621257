// Validates the options of each analysis, and builds its request to the engine.

import { type Computation, createQuery } from "../execution/computation.ts";
import type { VariantName, VariantPayload } from "../execution/connection.ts";
import { type Source, withoutSort } from "../execution/source.ts";
import { Expr } from "../expr/expr.ts";
import { toGetter } from "../expr/operand.ts";
import type {
  AnalysisRequest,
  AnalysisResult,
  PeriodUnit,
  Reading,
  ReviewOrder,
  Screening,
  Selection,
  Side,
  Themes,
  TimeAxis,
} from "../generated/types.ts";
import { invalidValueError } from "../validation/arguments.ts";
import {
  anyValue,
  arrayOf,
  boolean,
  integerUpTo,
  isoDate,
  numberBetween,
  oneOf,
  string,
  type Validators,
} from "../validation/validators.ts";
import { parseOptions } from "./reading.ts";
import { THEMES } from "./recipe.ts";
import { intersectSelections, PHRASE, parseSelection } from "./selection.ts";

/** The options of `bag.timeline`. */
export interface TimelineOptions {
  /** By default, the shortest that gives at most 60 periods. */
  unit?: PeriodUnit;
}

/** The options of `bag.complaints`. */
export interface ComplaintOptions extends Reading, Screening, TimelineOptions {}

/** The options of `bag.trends`. */
export interface TrendOptions extends ComplaintOptions {
  /** The day to compare before and after, as YYYY-MM-DD. By default three are tried. */
  since?: string;
}

/** The sides of a comparison. With neither, negative against positive; with one, the rest. */
export interface CompareOptions extends Reading, Screening {
  a?: Selection | Expr;
  b?: Selection | Expr;
}

/** The options of `bag.ranking`. */
export interface RankingOptions {
  /** A field or an expression; the product by default. */
  by?: string | Expr;
  /** The maximum number of groups in each list; 10 by default. */
  k?: number;
  /** Groups with fewer rated reviews are not ranked; 3 by default. */
  minReviews?: number;
  /** How many reviews at the overall mean to add to each group. Estimated by default. */
  prior?: number;
}

/** The options of `bag.reviews`. `phrases` and `search` are shorthands for a selection. */
export interface ReviewOptions extends Reading, Pick<Selection, "phrases" | "search"> {
  /** The reviews to list. Its phrases and search strings are located in each. */
  selection?: Selection;
  sort?: ReviewOrder;
  descending?: boolean;
  offset?: number;
  /** 20 by default. */
  limit?: number;
}

export const TIMELINE: Validators<TimelineOptions> = {
  unit: oneOf("day", "week", "month", "quarter", "year"),
};

const SCREENING: Validators<Screening> = {
  k: integerUpTo(100),
  minReviews: integerUpTo(),
  falseDiscoveryRate: numberBetween(0, 1),
};

/** The lazy result of the engine's analysis `name`. */
export function createAnalysis<N extends VariantName<AnalysisRequest>>(
  source: Source,
  name: N,
  parameters: VariantPayload<AnalysisRequest, N>,
): Computation<VariantPayload<AnalysisResult, N>> {
  const request = { [name]: parameters } as object as AnalysisRequest;
  // Only a list of reviews depends on their order.
  return createQuery(name === "reviews" ? source : withoutSort(source), "analysis", request).map(
    (result) => Object.values(result)[0] as VariantPayload<AnalysisResult, N>,
  );
}

export function computeTimeline(source: Source, options: TimelineOptions & Reading) {
  parseOptions("timeline", options, TIMELINE);
  return createAnalysis(source, "timeline", toTimeAxis(options));
}

export function findComplaints(source: Source, options: ComplaintOptions) {
  const reading = parseOptions("complaints", options, { ...SCREENING, ...TIMELINE });
  return createAnalysis(source, "complaints", [reading, toScreening(options), toTimeAxis(options)]);
}

export function countThemes(source: Source, themes: Themes, options: Reading & TimelineOptions) {
  THEMES("themes", themes);
  const reading = parseOptions("themes", options, TIMELINE);
  return createAnalysis(source, "themes", [reading, structuredClone(themes), toTimeAxis(options)]);
}

export function profileSelection(
  source: Source,
  selection: Selection,
  options: Reading & TimelineOptions,
) {
  const reading = parseOptions("profile", options, TIMELINE);
  return createAnalysis(source, "profile", [
    reading,
    parseSelection("selection", selection),
    toTimeAxis(options),
  ]);
}

export function findTrends(source: Source, options: TrendOptions) {
  const reading = parseOptions("trends", options, { ...SCREENING, ...TIMELINE, since: isoDate });
  return createAnalysis(source, "trends", [
    reading,
    toScreening(options),
    toTimeAxis(options),
    options.since ?? null,
  ]);
}

export function compareSides(source: Source, options: CompareOptions) {
  const reading = parseOptions("compare", options, { a: anyValue, b: anyValue, ...SCREENING });
  const toSide = (name: "a" | "b"): Side | null => {
    const side = options[name];
    if (side === undefined) return null;
    return side instanceof Expr
      ? { predicate: side.node }
      : { selection: parseSelection(name, side) };
  };
  return createAnalysis(source, "compare", [
    reading,
    toScreening(options),
    [toSide("a"), toSide("b")],
  ]);
}

export function rankGroups(source: Source, options: RankingOptions & Reading) {
  parseOptions("ranking", options, {
    by: anyValue,
    k: integerUpTo(),
    minReviews: integerUpTo(),
    prior: numberBetween(0, 1e9),
  });
  const { k, minReviews, prior } = options;
  const by = options.by === undefined ? undefined : toGetter("by", options.by);
  if (typeof by === "function") throw invalidValueError("by", "a field or an expression", by);
  return createAnalysis(source, "ranking", { by: by?.node, k, minReviews, prior });
}

export function readReviewPage(source: Source, options: ReviewOptions) {
  const reading = parseOptions("reviews", options, {
    selection: anyValue,
    phrases: arrayOf(PHRASE),
    search: string,
    sort: oneOf("source", "time", "rating", "helpful", "length"),
    descending: boolean,
    offset: integerUpTo(),
    limit: integerUpTo(),
  });
  const { phrases, search, sort, descending, offset, limit } = options;
  // The selection of a recipe that is passed as the options has already been applied to the bag.
  const given = "version" in options ? undefined : options.selection;
  const selection = intersectSelections(given ?? {}, { phrases, search });
  return createAnalysis(source, "reviews", [
    reading,
    { selection, sort, descending, offset, limit },
  ]);
}

function toScreening({ k, minReviews, falseDiscoveryRate }: Screening): Screening {
  return { k, minReviews, falseDiscoveryRate };
}

export function toTimeAxis({ unit }: TimelineOptions): TimeAxis {
  return { unit, now: Date.now() };
}
