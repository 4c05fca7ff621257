import { readFileSync } from "node:fs";
import { fixturePath } from "./files.js";

/** What NLTK and pandas give; see tests/fixtures/report/record.py. */
export const recorded = JSON.parse(readFileSync(fixturePath("report/recorded.json"), "utf8"));

/** The parts of a report that were recorded. */
export function pickRecordedParts({ records, ratings, describe, meanLength, phrases }) {
  return { records, ratings, describe, meanLength, phrases };
}
