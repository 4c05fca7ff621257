// The public exports of topics.
export type {
  TopicChange,
  TopicChanges,
  TopicCoverage,
  TopicDefinition,
  TopicDefinitionOptions,
  TopicDefinitions,
  TopicFilter,
  TopicShare,
  TopicSide,
  TopicSummary,
  Topics,
} from "../generated/types.ts";
export { addTopic, hideTopic, mergeTopics, renameTopic } from "./edits.ts";
export type { TopicChangeOptions, TopicColumnOptions, TopicOptions } from "./requests.ts";
