// The inputs and the right outcome of tests/package/consumers/job.js.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { gzipSync } from "node:zlib";
import { analyze } from "../../dist/lib/index.js";
import { fixturePath, projectPath } from "./files.js";
import { createReviewsCsv, getExpectedRatings } from "./reviews.js";

const csv = createReviewsCsv(1000);

/** The job's inputs, by file name. */
export const jobFiles = {
  "reviews.csv": Buffer.from(csv),
  "reviews.csv.gz": gzipSync(csv),
  "reviews.parquet": readFileSync(fixturePath("containers/snappy.parquet")),
  "reviews.xlsx": readFileSync(fixturePath("containers/plain.xlsx")),
};

/** The routes that serve the job and its inputs. */
export const jobRoutes = {
  "/job.js": readFileSync(projectPath("tests/package/consumers/job.js"), "utf8"),
  ...Object.fromEntries(
    Object.entries(jobFiles).map(([name, bytes]) => [
      `/data/${name}`,
      (_, response) => response.end(bytes),
    ]),
  ),
};

/** The threads that a page should get. */
export function getExpectedThreads(isolated) {
  return isolated
    ? { threads: Math.min(availableParallelism(), 16), threadsReason: "cores" }
    : { threads: 1, threadsReason: "not-isolated" };
}

/** Checks that the job gave what Node gives, on these threads. */
export async function assertJobResult(outcome, expectedThreads) {
  const [plain, ...others] = Object.entries(jobFiles).map(
    ([name, bytes]) => new File([bytes], name),
  );
  const { threads: _, ...report } = await analyze(plain);
  const { records: packed } = await analyze(others);
  assert.deepEqual(report.ratings, getExpectedRatings(1000));
  assert.ok(packed > 1000);
  assert.deepEqual(outcome, { ...expectedThreads, report, packed });
}
