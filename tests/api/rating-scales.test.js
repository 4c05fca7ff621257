// The rating scale that is inferred from values and names, and the one scale of mixed files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, open, role } from "../../dist/lib/index.js";

/** A CSV file whose column `name` has each rating of `counts` that many times. */
function createFile(name, counts, fileName = "reviews.csv") {
  const rows = counts.flatMap(([rating, count]) =>
    Array(count).fill(`"${rating}",The tent held up`),
  );
  return new File([[...(name ? [`"${name}",text`] : []), ...rows, ""].join("\n")], fileName);
}

const getReport = (input, options) => analyze(input, { ...options, phrases: 0 });
const getSentiments = ({ sentiment }) => [
  sentiment.negative,
  sentiment.neutral,
  sentiment.positive,
];
const getBars = ({ ratings }) => ratings.map(({ value, count }) => [value, count]);
const countProblems = ({ problems }) => problems.reduce((sum, { count }) => sum + count, 0);

// biome-ignore format: one row for each rating
const STARS = [[1, 3], [2, 2], [3, 2], [4, 5], [5, 9]];

test("the scale follows most values and the field's name, and outliers are reported", async () => {
  // biome-ignore format: name, ratings with counts, range, sentiments, outliers
  const cases = [
    ["rating", [...STARS, [7, 1], [8, 1]], [1, 5], [5, 2, 14], 2],
    ["rating", [...STARS, [99, 30]], [1, 5], [5, 2, 14], 30],
    ["rating", [...STARS, [9, 8]], [1, 5], [5, 2, 14], 8],
    ["rating", [...STARS, [-1, 4], [45, 2]], [1, 5], [5, 2, 14], 6],
    ["Rating (1-5)", [[1, 30], [6, 1], [10, 1]], [1, 5], [30, 0, 0], 2],
    ["stars", [[1, 8], [0, 4]], [1, 5], [8, 0, 0], 4],
    ["rating", [[1, 80], [0, 2]], [1, 5], [80, 0, 0], 2],
    ["", [[1, 40]], [1, 5], [40, 0, 0], 0],
    ["", [[1, 40], [2, 6]], [1, 5], [46, 0, 0], 0],
    ["", [[1, 20], [2, 20]], [1, 2], [20, 0, 20], 0],
    ["label", [[1, 80], [0, 2]], [0, 1], [2, 0, 80], 0],
    ["label", [[1, 4], [2, 5], [3, 6]], [1, 3], [4, 5, 6], 0],
    ["rating", [[-2, 1], [-1, 2], [0, 3], [2, 4]], [-2, 2], [3, 3, 4], 0],
    ["rating", [[1, 2], [4, 3], [5, 4], [6, 7], [7, 6]], [1, 7], [2, 3, 17], 0],
    ["rating", [[2, 40], [5, 6], [6, 5]], [1, 10], [40, 11, 0], 0],
  ];
  for (const [name, counts, range, sentiments, outlierCount] of cases) {
    const report = await getReport(createFile(name, counts));
    const actual = [
      [report.scale.min, report.scale.max],
      getSentiments(report),
      countProblems(report),
    ];
    assert.deepEqual(actual, [range, sentiments, outlierCount], `${name}: ${counts.join(" ")}`);
  }
});

test("word ratings and captioned numbers are scored", async () => {
  // biome-ignore format: ratings, and their scores
  const cases = [
    [["Terrible", "Poor", "Average", "Very good", "Excellent"], [1, 2, 3, 4, 5]],
    [["Very bad", "Bad", "OK", "Good", "Very good"], [1, 2, 3, 4, 5]],
    [["Strongly disagree", "Neither agree nor disagree", "Somewhat agree"], [1, 3, 4]],
    [["Sehr unzufrieden", "Zufrieden", "Sehr zufrieden"], [1, 4, 5]],
    [["olumsuz", "nötr", "olumlu"], [-1, 0, 1]],
    [["差评", "中评", "好评"], [-1, 0, 1]],
    [["Detractor", "Passive", "Promoter"], [-1, 0, 1]],
    [["1 - Would not return", "4 - Good", "5 (Excellent)"], [1, 4, 5]],
    [["Score: 2.5", "Scored 9.0"], [2.5, 9]],
  ];
  for (const [ratings, scores] of cases) {
    const bag = await open(
      createFile(
        "rating",
        ratings.map((rating) => [rating, 1]),
      ),
    );
    assert.deepEqual(await bag.map(role("score")).compute(), scores);
    assert.deepEqual(await bag.map(role("rating")).compute(), ratings);
    await bag.close();
  }
});

test("a Net Promoter Score has detractors up to 6 and promoters from 9", async () => {
  const counts = Array.from({ length: 11 }, (_, rating) => [rating, 1]);
  for (const name of ["nps_score", "How likely is it that you would recommend our company?"]) {
    assert.deepEqual(getSentiments(await getReport(createFile(name, counts))), [7, 2, 2], name);
  }
  const detractors = await getReport(createFile("NPS", counts.slice(0, 6)));
  assert.deepEqual(getSentiments(detractors), [6, 0, 0]);
});

test("a classifier's label is the rating, and not its score", async () => {
  const rows = (score) =>
    [0, 1, 2].map((n) => ({ score: score(n), label: "NEGATIVE", text: "Torn" }));
  for (const score of [(n) => 0.91 + n / 100, (n) => 91 + n]) {
    assert.equal((await getReport(rows(score))).fields.rating, "label");
  }
  assert.equal((await getReport(rows((n) => n + 1))).fields.rating, "score");
});

test("one score has one bar, however it is written", async () => {
  const getBarsOf = async (ratings) =>
    getBars(await getReport(ratings.map((rating) => ({ rating }))));
  assert.deepEqual(await getBarsOf([4, "4.0", "4/5", "4 stars", "2"]), [
    [2, 1],
    [4, 4],
  ]);
  assert.deepEqual(await getBarsOf(["Positive", "POSITIVE", "Positive", "Negative"]), [
    ["Negative", 1],
    ["Positive", 3],
  ]);
});

test("files on different scales share bars, each of one sentiment", async () => {
  const stars = createFile("stars", STARS, "stars.csv");
  const labels = createFile(
    "label",
    [
      [0, 10],
      [1, 20],
    ],
    "labels.csv",
  );
  const points = createFile(
    "rating",
    [
      [0, 1],
      [4, 1],
      [5, 1],
      [6, 1],
      [7, 1],
      [10, 1],
    ],
    "points.csv",
  );
  for (const files of [
    [stars, labels, points],
    [labels, stars, points],
  ]) {
    const bag = await open(files);
    const report = await bag.report({ phrases: 0 });
    assert.deepEqual(getBars(report), [
      [1, 14],
      [2, 3],
      [3, 4],
      [4, 6],
      [5, 30],
    ]);
    assert.deepEqual(getSentiments(report), [17, 4, 36]);
    for (const [rating, count] of getBars(report)) {
      assert.equal(await bag.where({ ratings: [rating] }).count(), count);
    }
    await bag.close();
  }
});

test("concatenated bags share one scale", async () => {
  const labels = await open(
    createFile("label", [
      [0, 10],
      [1, 20],
    ]),
  );
  const stars = await open(createFile("stars", STARS));
  const report = await labels.concat(stars).report({ phrases: 0 });
  assert.deepEqual(getBars(report), [
    [1, 13],
    [2, 2],
    [3, 2],
    [4, 5],
    [5, 29],
  ]);
  assert.deepEqual([report.scale.max, await labels.max(role("score"))], [5, 1]);
  await Promise.all([labels.close(), stars.close()]);
});

test("ratings in unknown words are reported", async () => {
  const report = await getReport(
    createFile("rating", [
      ["Yum", 5],
      ["Yuck", 4],
    ]),
  );
  assert.deepEqual([report.fields.rating, countProblems(report)], ["rating", 9]);
});

test("options for one file override those for all", async () => {
  const files = [
    createFile("rating", [[4, 12]], "a.csv"),
    createFile("rating", [[4, 11]], "b.csv"),
  ];
  const options = {
    scale: { max: 5 },
    files: { "b.csv": { scale: { max: 10 }, fields: { text: "" } } },
  };
  const report = await getReport(files, options);
  assert.deepEqual(getSentiments(report), [11, 0, 12]);
  assert.deepEqual(
    report.files.map((file) => file.options.fields.text),
    ["text", undefined],
  );
  const misspelt = { files: { "b.csv": { fields: { rating: "ratng" } } } };
  await assert.rejects(getReport(files, misspelt), { code: "unknown-field" });
  const unused = await getReport(files, { files: { "c.csv": { dayFirst: true } } });
  assert.deepEqual(
    unused.problems.map(({ code, file }) => [code, file]),
    [["unused-options", "c.csv"]],
  );
});

test("fields and scale apply to an array of objects", async () => {
  const rows = [4, 5].map((taste) => ({ taste, rating: 1, remark: "Too salty" }));
  const options = { fields: { rating: "taste", text: "remark" }, scale: { max: 10 } };
  const report = await getReport(rows, options);
  assert.deepEqual([report.fields, getSentiments(report)], [options.fields, [1, 1, 0]]);
});

test("an impossible scale is refused, also where a part of it is inferred", async () => {
  const file = createFile("rating", STARS);
  for (const scale of [
    { min: 5, max: 1 },
    { min: 1, max: 5, positiveFrom: 7 },
    { min: 6 },
    { max: 0 },
    { negativeUpTo: 6 },
    { positiveFrom: 0 },
  ]) {
    await assert.rejects(getReport(file, { scale }), {
      code: "invalid-argument",
      message: /scale\./,
    });
  }
});
