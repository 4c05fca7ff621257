// Selects one language's tokens from a multilingual vocabulary.

/** The characters of each language other than English. */
export const ALPHABETS: Record<string, RegExp> = {
  de: /^[ a-zäöüß]+$/,
  fr: /^[ a-zàâçéèêëîïôùûüœ]+$/,
  es: /^[ a-záéíóúüñ]+$/,
  pt: /^[ a-záàâãçéêíóôõú]+$/,
  it: /^[ a-zàèéìòù]+$/,
  ru: /^[ а-яё]+$/,
  zh: /^[ \p{Script=Han}]+$/u,
  ja: /^[ \p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}ー]+$/u,
};

const MAX_TOKEN_COUNT = 60_000;
/** The most frequent tokens are kept whatever their language, so that any word can be split. */
const FREQUENT_TOKEN_COUNT = 12_000;

/**
 * The `tokens` in `alphabet` whose character trigrams are most like those of `examples`.
 * `tokens` are in order of frequency.
 */
export function selectTokens(tokens: string[], alphabet: RegExp, examples: string[]): string[] {
  const candidates = tokens.filter((token) => alphabet.test(token));
  const rare = candidates.slice(FREQUENT_TOKEN_COUNT);
  const ownLogProbability = fitTrigramModel(examples.map((word) => ` ${word}`));
  const anyLogProbability = fitTrigramModel(candidates);
  const scored = rare.map((token) => {
    const trigrams = listTrigrams(token);
    let sum = 0;
    for (const trigram of trigrams) sum += ownLogProbability(trigram) - anyLogProbability(trigram);
    return { token, score: sum / trigrams.length };
  });
  scored.sort((a, b) => b.score - a.score);
  const selected = [
    ...candidates.slice(0, FREQUENT_TOKEN_COUNT),
    ...scored.map(({ token }) => token),
  ];
  return selected.slice(0, MAX_TOKEN_COUNT);
}

/** The log probability of a trigram in `words`, with a floor that is the same for any model. */
function fitTrigramModel(words: string[]): (trigram: string) => number {
  const trigrams = words.flatMap(listTrigrams);
  const counts = new Map<string, number>();
  for (const trigram of trigrams) counts.set(trigram, (counts.get(trigram) ?? 0) + 1);
  return (trigram) => Math.log((counts.get(trigram) ?? 0) / trigrams.length + 5e-5);
}

function listTrigrams(word: string): string[] {
  const padded = `${word} `.padStart(3);
  return Array.from({ length: padded.length - 2 }, (_, start) => padded.slice(start, start + 3));
}
