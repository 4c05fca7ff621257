// Reviews with planted effects. After any change, run tests/fixtures/analysis/record.py.

import { createRandom } from "./random.js";

const NOUNS = `basket bottle breakfast brother cabinet carton cookie counter cupboard dinner drawer
  evening family freezer garden holiday kettle kitchen label lunch market morning neighbor office
  oven pantry picnic pocket recipe salad sandwich shelf sister snack spoon summer table teapot
  weekend winter`.split(/\s+/);
const ADJECTIVES = `blue brown crisp green heavy large little mild narrow orange plain purple
  round salty silver soft square tall warm yellow`.split(/\s+/);
const DAY = 86_400;
const START = Date.UTC(2021, 0, 10) / 1000;

/**
 * Reviews over two years, more of them later. "leaking lid" is a complaint, above all of P07, and
 * "rusty hinge" a rarer one. "smooth finish" is praise. "paper straw" rises and "glass jar" falls.
 * P13 is the worst product and P02 the best. Longer reviews are more helpful.
 */
export function generateReviews({ count = 4000, seed = 1 } = {}) {
  const random = createRandom(seed * 7919 + 1).fraction;
  const pick = (list) => list[Math.floor(random() * list.length)];
  return Array.from({ length: count }, (_, index) => {
    const [progress, product] = [index / count, Math.floor(30 * random() ** 1.3)];
    const stars = { 2: [4, 5, 5, 5, 5], 13: [1, 1, 2, 2, 3] }[product] ?? [
      1, 2, 3, 4, 4, 5, 5, 5, 5,
    ];
    const overall = pick(stars);
    const chances = {
      "leaking lid": overall < 3 ? (product === 7 ? 0.95 : 0.25) : 0.01,
      "rusty hinge": overall < 3 ? 0.08 : 0.004,
      "smooth finish": overall > 3 ? 0.2 : 0.02,
      "paper straw": progress > 0.75 ? 0.15 : 0.02,
      "glass jar": progress < 0.5 ? 0.12 : 0.03,
    };
    const phrases = Array.from(
      { length: 1 + 9 * random() ** 2 },
      () => `${pick(ADJECTIVES)} ${pick(NOUNS)}`,
    );
    phrases.push(...Object.keys(chances).filter((phrase) => random() < chances[phrase]));
    const votes = Array.from({ length: 6 * random() }, () => random() < 0.4 + phrases.length / 20);
    return {
      asin: `P${String(product).padStart(2, "0")}`,
      reviewerID: `U${index}`,
      overall,
      unixReviewTime: START + DAY * Math.floor(730 * Math.sqrt(progress)),
      helpful: [votes.filter(Boolean).length, votes.length],
      summary: pick(NOUNS),
      reviewText: phrases.map((phrase) => `It has a ${phrase}.`).join(" "),
    };
  });
}

/** The same reviews with their ratings and dates shuffled, so that nothing is true of them. */
export function shuffleReviews(reviews, seed) {
  const [random, shuffled] = [createRandom(seed * 7919 + 1).fraction, structuredClone(reviews)];
  for (const field of ["overall", "unixReviewTime"]) {
    for (const [index, review] of shuffled.entries()) {
      const other = shuffled[Math.floor(random() * (index + 1))];
      [review[field], other[field]] = [other[field], review[field]];
    }
  }
  return shuffled;
}
