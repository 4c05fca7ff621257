// Edits of topic definitions. Each returns new definitions and leaves its argument unchanged.

import type { TopicDefinition, TopicDefinitions } from "../generated/types.ts";
import { invalidArgumentError } from "../validation/arguments.ts";
import { arrayOf, boolean, createValidator, string } from "../validation/validators.ts";
import { DEFINITIONS } from "./validators.ts";

const NAME = createValidator(
  "a name that is not blank",
  (name) => typeof name === "string" && name.trim() !== "",
);

/** Renames the topic whose id or name is `key`. */
export function renameTopic(definitions: TopicDefinitions, key: string, name: string) {
  NAME("name", name);
  const { praiseName: _, ...topic } = findTopic(definitions, key);
  return replaceTopic(definitions, { ...topic, name });
}

/** Hides the topic whose id or name is `key`, or with `hidden` false lists it again. */
export function hideTopic(definitions: TopicDefinitions, key: string, hidden = true) {
  boolean("hidden", hidden);
  return replaceTopic(definitions, { ...findTopic(definitions, key), hidden });
}

/** Merges topics into the first of `keys`. A review that has several of them counts once. */
export function mergeTopics(definitions: TopicDefinitions, keys: string[], name?: string) {
  arrayOf(string)("keys", keys);
  const parts = keys.map((key) => findTopic(definitions, key));
  const [first, ...others] = new Set(parts);
  if (!first) throw invalidArgumentError("keys must name at least one topic.");
  const unite = <T>(getList: (part: TopicDefinition) => T[] | undefined) => [
    ...new Set(parts.flatMap((part) => getList(part) ?? [])),
  ];
  const { sides: _, ...common } = first;
  const merged: TopicDefinition = {
    ...common,
    words: unite((part) => part.words),
    terms: unite((part) => part.terms),
    ...(parts.every((part) => part.sides) && { sides: unite((part) => part.sides) }),
    ...(parts.some((part) => part.pinned) && { pinned: true }),
  };
  const topics = definitions.topics.filter((topic) => !others.includes(topic));
  const result = replaceTopic({ ...definitions, topics }, merged);
  return name === undefined ? result : renameTopic(result, first.id, name);
}

/** Adds a topic that matches `words` and words of similar meaning. It is always listed. */
export function addTopic(
  definitions: TopicDefinitions,
  name: string,
  words: string[],
): TopicDefinitions {
  DEFINITIONS("definitions", definitions);
  NAME("name", name);
  arrayOf(string)("words", words);
  const ids = new Set(definitions.topics.map((topic) => topic.id));
  let number = 1;
  while (ids.has(`custom-${number}`)) number++;
  const topic = { id: `custom-${number}`, name, words: [...words], pinned: true };
  return { ...definitions, topics: [...definitions.topics, topic] };
}

function findTopic(definitions: TopicDefinitions, key: string): TopicDefinition {
  DEFINITIONS("definitions", definitions);
  const { topics } = definitions;
  const topic =
    topics.find(({ id }) => id === key) ??
    topics.find(({ name, praiseName }) => name === key || praiseName === key);
  if (topic) return topic;
  throw invalidArgumentError(`No topic has the id or name ${JSON.stringify(key)}.`);
}

function replaceTopic(definitions: TopicDefinitions, topic: TopicDefinition): TopicDefinitions {
  const topics = definitions.topics.map((other) => (other.id === topic.id ? topic : other));
  return { ...definitions, topics };
}
