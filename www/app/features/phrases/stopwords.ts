// Adding stopwords.
import { type EngineOptions, fromSequence, it, type Reading } from "starfold";
import { formatError } from "../../format/errors.ts";
import { useSession } from "../../state/session.ts";

/**
 * Those of `words` that are neither stopwords nor negators. Only the engine has the lists, so each
 * word is put between two numbers: that gives a three-word phrase only for a content word.
 */
export function findContentWords(words: string[], reading: Reading, engine: EngineOptions) {
  const probes = words.map((word, index) => `${index} ${word} ${index}`);
  return fromSequence(probes, engine)
    .phrases(it, { ...reading, words: 3, k: probes.join().length })
    .map((rows) => rows.map(({ phrase }) => words[Number.parseInt(phrase, 10)]));
}

const quoteAll = (words: string[]) => words.map((word) => `“${word}”`).join(", ");

/** Returns a function that adds stopwords, with Undo. It reports words on which that has no effect. */
export function useAddStopwords() {
  const { engine, recipe, reading, notification, updateRecipeWithUndo } = useSession();

  function applyStopwords(added: string[], note = "") {
    const previous = recipe.value.stopwords;
    const add = [...new Set([...(previous?.add ?? []), ...added])];
    const remove = previous?.remove?.filter((word) => !added.includes(word));
    const stopwords = { ...previous, add, remove };
    updateRecipeWithUndo(`Now ignoring ${quoteAll(added)}. ${note}`.trim(), { stopwords });
  }

  return async (words: string[], { areContentWords = false } = {}): Promise<void> => {
    if (areContentWords) return applyStopwords(words);
    try {
      const contentWords = await findContentWords(words, reading.value, engine);
      const added = words.filter((word) => contentWords.includes(word));
      const skipped = words.filter((word) => !added.includes(word));
      const note = skipped.length
        ? `Cannot ignore ${quoteAll(skipped)}: a stopword is ignored already, and a negator stays with its word.`
        : "";
      if (added.length > 0) applyStopwords(added, note);
      else notification.value = { text: note };
    } catch (error) {
      notification.value = { text: formatError(error) };
    }
  };
}
