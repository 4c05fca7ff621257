// Builds the topic models, `topics-XX.bin`. `crate/src/topic/model.rs` reads them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { getOrBuild } from "../lib/cache.ts";
import { type Files, hashFiles, listFiles, readFiles, writeFile } from "../lib/files.ts";
import { logStep } from "../lib/process.ts";
import { downloadModel, ENGLISH_MODEL, MULTILINGUAL_MODEL, type SourceModel } from "./download.ts";
import { centerVectors, type Embeddings, quantizeVectors, readEmbeddings } from "./embeddings.ts";
import { type Entry, formatEntries, mergeAspects, readWordLists, type WordLists } from "./lists.ts";
import { ALPHABETS, selectTokens } from "./prune.ts";
import { type Example, fitRidge } from "./regression.ts";

/** The cosine from which a word joins a seed's aspect. Translations are less close than synonyms. */
const SEED_SIMILARITY = { english: 0.75, other: 0.7 };

const SIGNATURE = Buffer.from("starfold-topics-1");

/** The English model. Its source is 30 MB. */
export function buildEnglishModel(): Promise<Files> {
  return buildModels(ENGLISH_MODEL, ["en"]);
}

/** The models of all other languages. Their source is 512 MB. */
export function buildOtherModels(): Promise<Files> {
  return buildModels(MULTILINGUAL_MODEL, Object.keys(ALPHABETS));
}

async function buildModels(source: SourceModel, languages: string[]): Promise<Files> {
  const key = hashFiles(readFiles(listFiles("scripts/models")), source.name);
  const getFileName = (language: string) => `topics-${language}.bin`;
  const directory = await getOrBuild(`models-${key}`, "models", async (outputDirectory) => {
    const embeddings = readEmbeddings(await downloadModel(source));
    logStep(`Building the topic models: ${languages.join(", ")}`);
    for (const language of languages) {
      writeFile(
        join(outputDirectory, getFileName(language)),
        Buffer.concat([SIGNATURE, encodeModel(language, embeddings)]),
      );
    }
  });
  const names = languages.map(getFileName);
  return new Map(names.map((name) => [name, readFileSync(join(directory, name))]));
}

function encodeModel(language: string, embeddings: Embeddings): Uint8Array {
  const english = readWordLists("en");
  const alphabet = ALPHABETS[language];
  const own = readWordLists(language);
  const hasVector = (word: string) => embeddings.has(` ${word}`);
  const aspects = alphabet ? mergeAspects(english.aspects, own.aspects, hasVector) : own.aspects;
  const allTokens = [...embeddings.keys()];
  const ownWords = listWords([...own.aspects, ...own.lexicon]);
  const ownTokens = ownWords.filter(hasVector).map((word) => ` ${word}`);
  const selected = alphabet
    ? [...selectTokens(allTokens, alphabet, ownWords), ...ownTokens]
    : allTokens.filter((token) => /^[ a-z]+$/.test(token));
  const listed = listWords(aspects).filter(hasVector);
  const tokens = [...new Set([...selected, ...listed.map((word) => ` ${word}`)])];
  const vectors = alphabet
    ? centerByLanguage(embeddings, selected, listWords([...english.aspects, ...english.lexicon]))
    : embeddings;
  const { columnScales, rowScales, codes } = quantizeVectors(
    tokens.map((token) => vectors.get(token) as Float32Array),
  );
  const trainingLists = alphabet ? [english, own] : [english];
  const [polarity, topicality] = fitRegressions(trainingLists, vectors);
  return joinSections([
    tokens.join("\n"),
    columnScales,
    rowScales,
    codes,
    formatEntries(aspects),
    formatEntries(own.lexicon.filter(({ key }) => key !== "concrete")),
    polarity,
    topicality,
    Float32Array.of(alphabet ? SEED_SIMILARITY.other : SEED_SIMILARITY.english),
  ]);
}

/**
 * Removes each language's common direction, which would make all its words look similar. `tokens`
 * are those of the model's language.
 */
function centerByLanguage(embeddings: Embeddings, tokens: string[], englishWords: string[]) {
  const englishTokens = englishWords
    .map((word) => ` ${word}`)
    .filter((token) => embeddings.has(token));
  return new Map([
    ...centerVectors(embeddings, englishTokens),
    ...centerVectors(embeddings, tokens),
  ]);
}

/** The regressions of a word's polarity, and of whether it can be a topic, on its vector. */
function fitRegressions(lists: WordLists[], embeddings: Embeddings): [Float32Array, Float32Array] {
  const lexicon = lists.flatMap((list) => list.lexicon);
  const polarities = new Map(
    lexicon.flatMap(({ key, terms }) =>
      Number.isNaN(Number(key)) ? [] : terms.map((term) => [term, Number(key)] as const),
    ),
  );
  const listTerms = (...keys: string[]) =>
    lexicon.flatMap(({ key, terms }) => (keys.includes(key) ? terms : []));
  const generic = listTerms("generic", "contrast", "conjunction");
  const seeds = lists.flatMap((list) => list.aspects.flatMap(({ terms }) => terms));
  const neutralSeeds = seeds.filter((term) => !polarities.has(term) && !generic.includes(term));
  const verdicts = [...polarities].flatMap(([term, weight]) =>
    Math.abs(weight) >= 3 || Math.abs(weight) < 1 ? [term] : [],
  );
  const toExamples = (
    terms: string[],
    getTarget: (term: string) => number,
    weight = 1,
  ): Example[] =>
    [...new Set(terms)].flatMap((term) => {
      const vector = embeddings.get(` ${term}`) ?? embeddings.get(term);
      return vector ? [{ vector, target: getTarget(term), weight }] : [];
    });
  const polarityExamples = toExamples(
    [...polarities.keys(), ...generic, ...neutralSeeds, ...listTerms("concrete")],
    (term) => polarities.get(term) ?? 0,
  );
  const topicalityExamples = [
    ...toExamples(neutralSeeds, () => 1),
    ...toExamples(listTerms("concrete"), () => 1, 3),
    ...toExamples([...generic, ...verdicts], () => -1, 2),
  ];
  return [fitRidge(polarityExamples, 1), fitRidge(topicalityExamples, 3)];
}

function listWords(entries: Entry[]): string[] {
  return entries.flatMap(({ terms }) => terms.flatMap((term) => term.split(" ")));
}

/** Each section follows its length in bytes, as a little-endian 32-bit integer. */
function joinSections(sections: (string | Float32Array | Uint8Array)[]): Uint8Array {
  return Buffer.concat(
    sections.flatMap((section) => {
      const bytes =
        typeof section === "string"
          ? Buffer.from(section)
          : Buffer.from(section.buffer, section.byteOffset, section.byteLength);
      const length = Buffer.alloc(4);
      length.writeUInt32LE(bytes.length);
      return [length, bytes];
    }),
  );
}
