import { english } from "./languages.js";
import { Random, sampleZipf } from "./random.js";
import { TextGenerator } from "./text-generator.js";

/** As many as SNAP's Fine Foods has. */
export const DEFAULT_RECORD_COUNT = 568_454;

const STARS = [5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 4, 4, 4, 3, 2, 1, 1];
const DAY = 86_400;
const LAST_DAY = 15_640;

/** Seeded reviews under the column names of Kaggle's Fine Foods. `words` is the median length. */
export function* generateReviews(count, { language = english, words = 67, seed = 1 } = {}) {
  const random = new Random(seed);
  const generator = new TextGenerator(random, language);
  for (let id = 1; id <= count; id++) {
    const stars = STARS[random.nextInteger(STARS.length)];
    const votes = random.nextBoolean(0.47) ? 0 : 1 + Math.min(sampleZipf(random.next(), 4, 2), 900);
    // 568,454 draws from this many leave about 300,000 different users.
    const user = random.nextInteger(Math.ceil(count * 0.69));
    yield {
      Id: id,
      ProductId: `B${String(sampleZipf(random.next(), 3000, 1.2)).padStart(9, "0")}`,
      UserId: `A${(1e15 + user * 7_919_311).toString(36).toUpperCase()}`,
      ProfileName: `reader ${user}`,
      HelpfulnessNumerator: Math.round(votes * random.next() ** 0.3),
      HelpfulnessDenominator: votes,
      Score: stars,
      Time: (LAST_DAY - Math.floor(3000 * random.next() ** 3)) * DAY,
      Summary: generator.generateSentence(2 + random.nextInteger(5), stars),
      Text: generator.generateText(Math.ceil(random.nextLogNormal(words, 0.75)), stars),
    };
  }
}
