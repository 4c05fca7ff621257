// Validates the options of `topics`, `topicChanges` and `withTopics`, and builds their requests.

import { parseOptions } from "../analysis/reading.ts";
import {
  createAnalysis,
  TIMELINE,
  type TimelineOptions,
  toTimeAxis,
} from "../analysis/requests.ts";
import { SELECTION } from "../analysis/selection.ts";
import { type Source, withStep } from "../execution/source.ts";
import type { Reading, Selection, TopicDefinitionOptions } from "../generated/types.ts";
import { boolean, integerUpTo, numberBetween } from "../validation/validators.ts";
import { DEFINITIONS } from "./validators.ts";

/** The options of `bag.topics`. */
export interface TopicOptions extends TopicDefinitionOptions, TimelineOptions {
  /** The maximum length of each list, besides pinned topics; 10 by default. */
  k?: number;
}

/** The options of `bag.topicChanges`. With only one selection, the other is all other reviews. */
export interface TopicChangeOptions extends TopicDefinitionOptions, Reading {
  /** Before. With neither selection, the earlier half of the dated reviews. */
  a?: Selection;
  /** After. */
  b?: Selection;
  /** The maximum length of each list; 10 by default. */
  k?: number;
  /** The expected share of chance findings among the significant changes; 0.05 by default. */
  falseDiscoveryRate?: number;
}

/** The options of `bag.withTopics`. */
export interface TopicColumnOptions extends TopicDefinitionOptions {
  /** Also adds the field `inferredSentiment`, which comes from the text alone. */
  inferredSentiment?: boolean;
}

const LIST_OPTIONS = { definitions: DEFINITIONS, k: integerUpTo(100) };

export function findTopics(source: Source, options: TopicOptions) {
  parseOptions("topics", options, { ...LIST_OPTIONS, ...TIMELINE });
  return createAnalysis(source, "topics", [
    copyDefinitionOptions(options),
    options.k ?? null,
    toTimeAxis(options),
  ]);
}

export function findTopicChanges(source: Source, options: TopicChangeOptions) {
  const reading = parseOptions("topicChanges", options, {
    ...LIST_OPTIONS,
    a: SELECTION,
    b: SELECTION,
    falseDiscoveryRate: numberBetween(0, 1),
  });
  const { a, b, k, falseDiscoveryRate } = options;
  const request = { ...structuredClone({ a, b }), k, falseDiscoveryRate, reading };
  return createAnalysis(source, "topicChanges", [
    { ...request, source: copyDefinitionOptions(options) },
    toTimeAxis({}),
  ]);
}

/** The reviews of `source`, each with the names of its topics. */
export function addTopicColumns(source: Source, options: TopicColumnOptions): Source {
  parseOptions("withTopics", options, { definitions: DEFINITIONS, inferredSentiment: boolean });
  const { inferredSentiment = false } = options;
  return withStep(source, {
    topics: { source: copyDefinitionOptions(options), inferredSentiment },
  });
}

function copyDefinitionOptions({ definitions, language }: TopicDefinitionOptions) {
  return structuredClone({ definitions, language });
}
