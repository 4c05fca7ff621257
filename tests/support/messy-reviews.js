// Seeded reviews in the three Amazon layouts, with all that makes text hard to cut and to count.

import { createRandom } from "./random.js";

const WORDS =
  `the of and it is not I was Great great taste tastes dog food gluten free coffee bitter
  CAFÉ crème naïve Größe вкусно очень 好吃 don't it’s k-cups 3.5 under_score amazon <br /> &quot; ½ 😀
  price, fresh. "quoted" rating: score;`.split(/\s+/);

/** `count` reviews whose words follow a skewed law, so that phrases have clear ranks. */
export function generateMessyReviews(count = 3000) {
  const { below } = createRandom(7);
  const word = () => WORDS[(below(1 + below(WORDS.length)) * 11) % WORDS.length];
  return Array.from({ length: count }, () => ({
    rating: 1 + Math.max(below(5), below(5)),
    helpful: below(6),
    votes: below(8),
    text: `so ${Array.from({ length: 1 + below(60) }, word).join(" ")}${below(9) ? "" : "\n1,2,5,row"}`,
  }));
}

/** The same reviews as each layout's file: `{ name: contents }`. */
export function formatInEveryLayout(reviews) {
  const each = (write) => reviews.map(write).join("");
  const header = "HelpfulnessNumerator,HelpfulnessDenominator,Score,Text\r\n";
  return {
    "reviews.csv":
      header +
      each((r) => `${r.helpful},${r.votes},${r.rating},"${r.text.replaceAll('"', '""')}"\r\n`),
    "reviews.txt": each(
      (r) =>
        `review/helpfulness: ${r.helpful}/${r.votes}\nreview/score: ${r.rating}.0\nreview/text: ${r.text}\n\n`,
    ),
    "reviews.jsonl": each(
      (r) =>
        `${JSON.stringify({ helpful: [r.helpful, r.votes], overall: r.rating, reviewText: r.text })}\n`,
    ),
  };
}
