// Reviews with known contents, for the app's tests. Expected figures are counted from `reviews`.
import { createTempFile } from "./files.js";

const products = ["Kettle", "Mug", "Press"];

function createReview(index) {
  const month = Math.floor(index / 100);
  const product = products[index % 3];
  const isLate = month >= 9 && index % 4 === 1;
  const isLeaking = product === "Mug" && index % 2 === 0;
  const [rating, sentence] = isLate
    ? [2, "It arrived late."]
    : isLeaking
      ? [1, "The lid leaks."]
      : index % 5 === 0
        ? [3, "It is grey."]
        : [4 + (index % 2), index % 7 < 5 ? "It pours cleanly." : "It is sturdy."];
  return {
    date: new Date(Date.UTC(2024, month, 1 + (index % 28))).toISOString().slice(0, 10),
    product,
    user: `u${index}`,
    rating,
    text: `${sentence} Order ${index}.${" So it is.".repeat(index % 11)}`,
    helpful_votes: index % 4,
    total_votes: 3,
    shop: index % 10 === 0 ? "outlet" : "online",
  };
}

const originals = Array.from({ length: 1200 }, (_, index) => createReview(index));

/** A year of reviews, of which the last 30 repeat the first. */
export const reviews = [...originals, ...originals.slice(0, 30)];

/** How many of `reviews` match `predicate`, formatted as in the app. */
export const countOf = (predicate) => reviews.filter(predicate).length.toLocaleString("en");

/** The mean rating of `records`, formatted as in the app. */
export const meanOf = (records) =>
  (records.reduce((sum, { rating }) => sum + rating, 0) / records.length).toFixed(2);

/** Records as CSV text. */
export function csvOf(records) {
  const line = (cells) => cells.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(",");
  return [Object.keys(records[0]), ...records.map(Object.values)].map(line).join("\n");
}

/** The path of a CSV file that holds `reviews`. */
export const shopFile = () => createTempFile("shop.csv", csvOf(reviews));
