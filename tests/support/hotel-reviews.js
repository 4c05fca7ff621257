// Generated hotel reviews whose topics are known.
import { createRandom } from "./random.js";

/** Wordings of each complaint, by the name of its topic. The catalogue has no aspect for "Pigeons". */
export const COMPLAINTS = {
  Noise: ["The street was terribly noisy.", "Loud music kept us awake.", "Awful noise all night."],
  Bathroom: ["The shower was broken.", "Our toilet leaked badly.", "There was no hot water."],
  Parking: ["Parking was a nightmare.", "The garage is horrible."],
  Pigeons: [
    "Pigeons kept flying in.",
    "There were birds on the ledge.",
    "A seagull attacked my son.",
    "We found feathers and a pigeon.",
    "Crows were nesting there.",
    "A bird woke us.",
  ],
};

const PRAISE = [
  "The staff were wonderful.",
  "Excellent breakfast.",
  "The location is perfect.",
  "We loved the pool.",
];
const OPENINGS = [
  "We stayed at this hotel for",
  "Our stay at the hotel was",
  "This hotel had us for",
];

/**
 * `count` reviews, dated through 2024. A third are negative, and have the complaint `problem`.
 * `getProblems` gives the complaints to choose from on a day of the year.
 */
export function generateHotelReviews({
  count,
  seed = 1,
  getProblems = () => Object.keys(COMPLAINTS),
}) {
  const random = createRandom(seed);
  return Array.from({ length: count }, (_, id) => {
    const day = random.below(366);
    const problem = random.below(3) === 0 ? random.pick(getProblems(day)) : null;
    const opening = `${random.pick(OPENINGS)} ${id + 2} nights.`;
    return {
      id,
      rating: problem ? 1 : 5,
      date: new Date(Date.UTC(2024, 0, 1 + day)).toISOString().slice(0, 10),
      text: `${opening} ${random.pick(problem ? COMPLAINTS[problem] : PRAISE)}`,
      problem,
    };
  });
}
