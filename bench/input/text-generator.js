import { hashToUnit, sampleZipf } from "./random.js";

const CACHED_WORD_COUNT = 200_000;

/**
 * Writes review text. Words follow Zipf's law with no last rank, so the vocabulary and the set of
 * pairs keep growing with the file: one that repeated a sample would understate the cost of hash tables.
 */
export class TextGenerator {
  #random;
  #language;
  #wordsByRank;
  #rank = 0;

  constructor(random, language) {
    this.#random = random;
    this.#language = language;
    this.#wordsByRank = Array.from({ length: CACHED_WORD_COUNT }, (_, rank) =>
      this.#createWord(rank),
    );
  }

  /** About `count` words in sentences, whose fixed phrases correlate with `stars`. */
  generateText(count, stars) {
    const random = this.#random;
    const { space, stops } = this.#language;
    let text = "";
    for (let remaining = count; remaining > 0; ) {
      const length = Math.min(remaining, 4 + random.nextInteger(20));
      remaining -= length;
      text += this.generateSentence(length, stars) + random.pickSkewed(stops);
      if (remaining > 0) text += random.nextBoolean(0.12) ? "<br /><br />" : space;
    }
    return text;
  }

  generateSentence(length, stars) {
    const random = this.#random;
    let sentence = this.#nextWord(stars);
    sentence = sentence[0].toUpperCase() + sentence.slice(1);
    for (let count = 1; count < length; count++) {
      sentence +=
        (random.nextBoolean(0.05) ? "," : "") + this.#language.space + this.#nextWord(stars);
    }
    return sentence;
  }

  #nextWord(stars) {
    const random = this.#random;
    const { functionWords, praise, complaints } = this.#language;
    const kind = random.next();
    if (kind < 0.5) return random.pickSkewed(functionWords);
    if (kind < 0.51)
      return random.pickSkewed(random.nextBoolean(stars / 5 - 0.1) ? praise : complaints);
    const word = this.#nextContentWord();
    if (kind < 0.993) return word;
    if (kind < 0.996) return word.toUpperCase();
    if (kind < 0.998) return `"${word}"`;
    if (kind < 0.9993) return `(${word})`;
    if (kind < 0.9997) return `&quot;${word}&quot;`;
    return `<a href="http://www.example.com/gp/product/B${random.nextInteger(50_000)}">${word}</a>`;
  }

  /** Half the time, one of the words that tend to follow the last. */
  #nextContentWord() {
    const random = this.#random;
    const draw = random.nextBoolean(0.5)
      ? hashToUnit(Math.imul(this.#rank, 7919) + sampleZipf(random.next(), 12, 1))
      : random.next();
    this.#rank = sampleZipf(draw, 150, 0.8);
    return this.#wordsByRank[this.#rank] ?? this.#createWord(this.#rank);
  }

  #createWord(rank) {
    const { contentWords, onsets, endings } = this.#language;
    if (rank < contentWords.length) return contentWords[rank];
    let word = "";
    for (let rest = rank; rest > 0; rest = Math.floor(rest / (onsets.length * endings.length))) {
      word += onsets[rest % onsets.length];
      word += endings[Math.floor(rest / onsets.length) % endings.length];
    }
    return word;
  }
}
