const openings = ["Great taste", "Waste of money", "Arrived stale", "Good value", "Too sweet"];

/**
 * A CSV of made-up reviews whose figures follow from their number: row `i` has the rating
 * `i % 5 + 1`, and words of its own, so that the vocabulary grows with the file.
 */
export function createReviewsCsv(count) {
  const rows = Array.from({ length: count }, (_, i) => {
    const own = `w${i.toString(36)} x${(i * 7).toString(36)}`;
    return `${i},${(i % 5) + 1},"${openings[i % 5]}, and the ${own} tea came in a plain box."\n`;
  });
  return `Id,Score,Text\n${rows.join("")}`;
}

/** The `ratings` of the report on `createReviewsCsv(count)`, where the count divides by 5. */
export function getExpectedRatings(count) {
  return [1, 2, 3, 4, 5].map((value) => ({ value, count: count / 5 }));
}
