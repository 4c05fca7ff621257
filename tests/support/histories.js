// The shop's reviews nested in a list for each user.
import { createTempFile } from "./files.js";
import { toJsonLines } from "./records.js";
import { reviews } from "./shop.js";

/** Sixty users with 0 to 8 reviews and up to two tags each. */
export const histories = Array.from({ length: 60 }, (_, index) => ({
  user_id: `h${index}`,
  profile: { region: ["north", "south", null][index % 3] },
  tags: ["new", "loyal"].slice(index % 3),
  history: reviews
    .slice(20 * index, 20 * index + (index % 9))
    .map(({ date, product, rating, text }) => ({ date, product, rating, text })),
}));

/** The path of a JSON Lines file that holds `histories`. */
export const createHistoriesFile = () => createTempFile("histories.jsonl", toJsonLines(histories));
