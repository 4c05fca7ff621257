// The text options that all analyses share.

import type { Language, Reading, Stopwords } from "../generated/types.ts";
import {
  anyValue,
  arrayOf,
  objectOf,
  oneOf,
  string,
  type Validators,
  validateOptions,
} from "../validation/validators.ts";

/** The codes that the `language` option takes. */
export const LANGUAGES = `en de fr es pt it ru zh ja af ar az be bg bn br ca cs da el eo et eu fa
  fi ga gl gu ha he hi hr hu hy id kk ko ku la lt lv mr ms ne nl no pl ro
  sk sl so sq st sv sw ta tg th tl tr uk ur uz vi yo zu`.split(/\s+/) as Language[];

export const READING: Validators<Reading> = {
  textRules: oneOf("default", "nltk"),
  language: oneOf(...LANGUAGES),
  stopwords: objectOf<Stopwords>({
    add: arrayOf(string),
    remove: arrayOf(string),
    replace: arrayOf(string),
  }),
  phrasesIn: oneOf("text", "title", "both"),
};

/** A recipe can be passed as the options of an analysis, which then ignores these keys. */
const IGNORED_RECIPE_KEYS: Validators = {
  version: anyValue,
  read: anyValue,
  steps: anyValue,
  selection: anyValue,
  themes: anyValue,
  definitions: anyValue,
};

/** Validates `options` against the text options and `validators`, and returns the text options. */
export function parseOptions(
  functionName: string,
  options: Reading,
  validators: Validators = {},
): Reading {
  const ignored = "version" in Object(options) ? IGNORED_RECIPE_KEYS : {};
  validateOptions(functionName, options, { ...ignored, ...validators, ...READING });
  const { textRules, language, stopwords, phrasesIn } = options;
  return structuredClone({ textRules, language, stopwords, phrasesIn });
}
