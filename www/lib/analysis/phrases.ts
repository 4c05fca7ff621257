// The most frequent phrases of any text.

import { type Computation, createQuery } from "../execution/computation.ts";
import { type Source, withStep } from "../execution/source.ts";
import { toExprNodes } from "../execution/udf.ts";
import { role } from "../expr/builders.ts";
import { toGetter } from "../expr/operand.ts";
import type { PhraseQuery, PhraseRow, Reading } from "../generated/types.ts";
import { isPlainObject } from "../validation/arguments.ts";
import { anyValue, integerUpTo, oneOf } from "../validation/validators.ts";
import { parseOptions } from "./reading.ts";

/** Which phrases to rank, and by what. */
export interface PhraseOptions extends Reading {
  /** The number of phrases; 20 by default. */
  k?: number;
  /** The words in a phrase, stopwords aside: 2 by default, up to 4, or a `[min, max]` range. */
  words?: number | readonly [number, number];
  /** The number of reviews that contain a phrase, by default. */
  by?: PhraseQuery["by"];
}

/** The top phrases of one text or several; of the reviews' text if none is given. */
export function rankPhrases(
  source: Source,
  texts: unknown,
  options: PhraseOptions,
): Computation<PhraseRow[]> {
  if (isPlainObject(texts)) return rankPhrases(source, undefined, texts);
  const { phrasesIn = "text", ...text } = parseOptions("phrases", options, {
    k: integerUpTo(),
    words: anyValue,
    by: oneOf("reviews", "mentions", "collocation"),
  });
  const { k = 20, words = 2, by = "reviews" } = options;
  const [minWords, maxWords] = Array.isArray(words) ? words : [words, words];
  for (const count of [minWords, maxWords]) integerUpTo(4)("words", count);
  const roles = phrasesIn === "both" ? (["title", "text"] as const) : [phrasesIn];
  const getters = [texts ?? roles.map(role)].flat().map((text) => toGetter("The text", text));
  const [records, nodes] = toExprNodes(
    texts === undefined ? withStep(withStep(source, "reviews"), { distinctReviews: null }) : source,
    getters,
  );
  return createQuery(records, "phrases", {
    texts: nodes,
    k,
    words: [minWords, maxWords],
    by,
    text,
  });
}
