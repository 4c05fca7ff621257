// Validates topic definitions and the topic filters of selections.

import { READING } from "../analysis/reading.ts";
import type { TopicDefinition, TopicDefinitions, TopicFilter } from "../generated/types.ts";
import {
  arrayOf,
  boolean,
  integerBetween,
  objectOf,
  oneOf,
  recordOf,
  string,
  type Validator,
  type Validators,
} from "../validation/validators.ts";

const SIDE = oneOf("complaints", "praise", "requests");
const WORDS = arrayOf(string);
const POLARITY = recordOf(integerBetween(-128, 127));

/** Like `objectOf`, for an object that must have `requiredKeys`. */
function objectWith<T>(requiredKeys: (keyof T & string)[], validators: Validators<T>): Validator {
  return (name, value) => {
    objectOf(validators)(name, value);
    for (const key of requiredKeys) validators[key](`${name}.${key}`, (value as T)[key]);
  };
}

const DEFINITION = objectWith<TopicDefinition>(["id", "name"], {
  id: string,
  name: string,
  praiseName: string,
  words: WORDS,
  terms: WORDS,
  sides: arrayOf(SIDE),
  hidden: boolean,
  pinned: boolean,
});

export const DEFINITIONS = objectWith<TopicDefinitions>(["version", "language", "topics"], {
  version: oneOf(1),
  language: READING.language,
  topics: arrayOf(DEFINITION),
  polarity: POLARITY,
});

export const TOPIC_FILTER = objectWith<TopicFilter>(
  ["name", "side", "language", "words", "terms"],
  {
    name: string,
    side: SIDE,
    language: READING.language,
    words: WORDS,
    terms: WORDS,
    polarity: POLARITY,
    exclude: boolean,
    inferredNegative: boolean,
  },
);
