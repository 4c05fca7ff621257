// The sample: three years of reviews of an imaginary coffee shop's goods, the same on every run.
import {
  complaints,
  neutralRemarks,
  openings,
  praise,
  products,
  requests,
  verdicts,
} from "./templates.ts";

const REVIEW_COUNT = 6000;
const [FIRST_DAY, LAST_DAY] = [Date.UTC(2023, 0, 1), Date.UTC(2026, 0, 1)];
const weightedProducts = products.flatMap((product) =>
  Array.from({ length: product.sales }, () => product),
);

/** A CSV file of synthetic reviews, written a part at a time so that the page stays responsive. */
export async function createSampleFile(): Promise<File> {
  const random = createRandom(11);
  const lines = ["date,product,customer_id,rating,title,text,helpful_votes,total_votes"];
  for (let index = 0; index < REVIEW_COUNT; index++) {
    if (index % 750 === 749) await new Promise((resolve) => setTimeout(resolve));
    // The shop grows, so later days have more reviews.
    const age = (Math.sqrt(1 + (8 * index) / REVIEW_COUNT) - 1) / 2;
    const cells = generateReview(random, age).map((cell) => `"${cell}"`);
    lines.push(cells.join(","));
    // A few customers press Submit twice.
    if (random.isTrueWith(0.015)) lines.push(cells.join(","));
  }
  return new File([lines.join("\n")], "coffee-shop-reviews.csv");
}

/** One review's cells. `age` runs from 0 on the first day to 1 on the last. */
function generateReview(random: Random, age: number): (string | number)[] {
  const product = random.pick(weightedProducts);
  // In the last months the shop's new packaging fails.
  const isDamaged = random.isTrueWith(0.006 + Math.max(0, age - 0.75) * 0.6);
  const hasFailed = isDamaged || random.isTrueWith(product.failureRate);
  const stars = random.pick(
    hasFailed ? [1, 1, 1, 1, 2, 2, 2, 3, 3] : [3, 4, 4, 4, 4, ...Array(10).fill(5)],
  );
  const verdict = verdicts[stars - 1] as (typeof verdicts)[number];

  const sentences = new Set<string>();
  const addSentence = (probability: number, sentence: string) =>
    random.isTrueWith(probability) && sentences.add(sentence);
  addSentence(0.55, random.pick(openings));
  addSentence(stars > 2 ? 1 : 0.1, praise[random.pick(product.praise)]);
  addSentence(stars > 3 ? 0.3 : 0, praise[random.pick(product.praise)]);
  addSentence(stars > 3 ? 0.2 : 0.02, random.pick([praise.shipping, praise.value]));
  const fault = isDamaged ? "damaged" : random.pick(product.complaints);
  const isMinorFault = fault === "loud" || fault === "scrub";
  addSentence(
    hasFailed || stars === 3 ? 1 : stars === 4 && isMinorFault ? 0.3 : 0,
    complaints[fault],
  );
  addSentence(stars < 3 ? 0.3 : 0, random.pick([complaints.service, complaints.price]));
  addSentence(0.35, random.pick(neutralRemarks));
  addSentence(0.1, random.pick(neutralRemarks));
  addSentence(0.04, random.pick(requests));
  addSentence(0.3, verdict.close);

  const expandTemplate = (template: string) =>
    template
      .replace(/\{(.*?)\}/g, (_, parts: string) => random.pick(parts.split("|")))
      .replace("#", product.noun);
  const text = [...sentences].map(expandTemplate).join(" ");
  const votes = Math.floor(random.next() ** 3 * (22 - 12 * age));
  const helpfulProbability = Math.min(0.95, 0.45 + text.length / 450);
  const helpful = Array.from({ length: votes }).filter(() =>
    random.isTrueWith(helpfulProbability),
  ).length;
  const date = new Date(FIRST_DAY + age * (LAST_DAY - FIRST_DAY)).toISOString().slice(0, 10);
  const customer = `C${10000 + Math.floor(random.next() * 90000)}`;
  return [date, product.name, customer, stars, expandTemplate(verdict.title), text, helpful, votes];
}

type Random = ReturnType<typeof createRandom>;

/** The Lehmer generator. */
function createRandom(seed: number) {
  let state = seed;
  const next = () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
  return {
    next,
    isTrueWith: (probability: number) => next() < probability,
    pick: <T>(items: readonly T[]) => items[Math.floor(next() * items.length)] as T,
  };
}
