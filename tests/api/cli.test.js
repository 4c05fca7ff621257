import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { analyze } from "../../dist/lib/index.js";
import { createTempDirectory, createTempFile, projectPath } from "../support/files.js";
import { execute } from "../support/node.js";
import { createReviewsCsv, getExpectedRatings } from "../support/reviews.js";

const csv = createReviewsCsv(1000);
const file = createTempFile("reviews.csv", csv);
const runCommand = (args, input) =>
  execute(process.execPath, [projectPath("dist/lib/cli.js"), ...args], { input });
const runForJson = async (args, input) =>
  JSON.parse((await runCommand([...args, "--json"], input)).stdout);

describe("the command", { concurrency: 2 }, () => {
  test("prints a readable report, and nothing else", async () => {
    const { status, stdout, stderr } = await runCommand([file, "--threads", "2"]);
    assert.deepEqual([status, stderr], [0, ""]);
    assert.match(stdout, /^1,000 records, 0 rejected, on 2 threads\n/);
    assert.match(stdout, /\n {2}5 +200 +20\.0% +█+\n/);
    assert.match(stdout, /negative reviews\n.* 200 {2}waste of money\n/s);
  });

  test("reports nested reviews, and missing roles", async () => {
    const reviews = [5, 1, 4].map((rating) => ({ rating, text: "Rather good, really" }));
    const nested = await runCommand([], `${JSON.stringify({ id: 1, reviews })}\n`.repeat(2));
    assert.match(nested.stdout, /^2 records with 6 reviews, 0 rejected/);
    const { stdout } = await runCommand([], "city,people\nOslo,700000\nBern,140000\n");
    assert.match(stdout, /No rating or text was found.*--rating or --text\n {2}city\n {2}people\n/);
  });

  test("prints as JSON what analyze returns", async () => {
    const expected = await analyze(file, { textRules: "nltk", threads: 1 });
    assert.deepEqual(await runForJson([file, "--text-rules", "nltk", "--threads", "1"]), expected);
  });

  test("reads standard input, compressed or not", async () => {
    assert.deepEqual((await runForJson([], csv)).ratings, getExpectedRatings(1000));
    assert.deepEqual(
      (await runForJson(["-", file], gzipSync(csv))).ratings,
      getExpectedRatings(2000),
    );
  });

  test("expands a glob, and reads each match once", async () => {
    const directory = createTempDirectory();
    for (const name of ["a.csv", "b [1].csv", "old/c.csv"]) createTempFile(name, csv, directory);
    for (const [pattern, fileCount] of [
      ["*.csv", 2],
      ["**", 3],
      ["b [1].csv", 1],
    ]) {
      assert.equal((await runForJson([join(directory, pattern)])).records, 1000 * fileCount);
    }
    assert.match((await runCommand([join(directory, "*.tsv")])).stderr, /\*\.tsv.*file-not-found/);
  });

  test("recognises a recipe among the files by its content", async () => {
    const recipe = createTempFile("may.json", '{ "version": 1, "selection": { "ratings": [2] } }');
    assert.deepEqual((await runForJson([recipe, file])).ratings, [{ value: 2, count: 200 }]);
  });

  test("prints every rejected record as CSV", async () => {
    const pair = `${JSON.stringify({ rating: 5, text: "Fine tea" })}\n`.repeat(4).concat("=1+{\n");
    const { stdout } = await runCommand(["--problems", "--format", "jsonl"], pair.repeat(50));
    const [header, ...rows] = stdout.trimEnd().split(/\r?\n/);
    assert.equal(header, "\ufefffile,line,code,message,excerpt,count");
    assert.deepEqual(
      rows.map((row) => Number(row.split(",")[1])),
      Array.from({ length: 50 }, (_, index) => 5 * index + 5),
    );
    assert.equal((await runCommand([file, "--problems"])).stdout.trimEnd(), header);
    assert.match(rows[0], /,'=1\+\{,1$/);
  });

  test("prints the brief as HTML, under the recipe's selection", async () => {
    const recipe = createTempFile(
      "low.json",
      '{ "version": 1, "selection": { "ratings": [1, 2] } }',
    );
    const { status, stdout } = await runCommand([file, "--html", "--recipe", recipe]);
    assert.equal(status, 0);
    assert.match(stdout, /^<!doctype html>.*reviews\.csv.*\b400\b/s);
    assert.doesNotMatch(stdout, /<script/);
  });

  test("prints a section for each included analysis", async () => {
    const { stdout } = await runCommand([file, "--include", "all"]);
    for (const title of [
      "Complaints",
      "Said more in",
      "Timeline",
      "Trends",
      "Ranking",
      "Helpfulness",
      "Duplicates",
    ]) {
      assert.match(stdout, new RegExp(`^${title}`, "m"));
    }
  });

  test("omits topics from --include all if the language has no model", async () => {
    const args = [file, "--json", "--language", "zu", "--include"];
    const { status, stdout, stderr } = await runCommand([...args, "all"]);
    assert.deepEqual(
      [status, "topics" in JSON.parse(stdout), "trends" in JSON.parse(stdout)],
      [0, false, true],
    );
    assert.match(stderr, /topics are omitted/);
    assert.equal((await runCommand([...args, "topics"])).status, 1);
  });

  test("flags override inference", async () => {
    const flags = ["--no-header", "--delimiter", "tab", "--rating", "1", "--scale", "1..10"];
    const report = await runForJson(
      [...flags, "--encoding", "koi8-r"],
      Buffer.from("5\t4\t\xc4\xc1 \xce\xc5\xd4\n", "latin1"),
    );
    assert.deepEqual(report.ratings, [{ value: 4, count: 1 }]);
    assert.equal(report.sentiment.negative, 1);
    assert.equal(report.files[0].options.encoding.toLowerCase(), "koi8-r");
  });

  test("follows a recipe", async () => {
    const recipe = createTempFile(
      "recipe.json",
      JSON.stringify({ version: 1, selection: { ratings: [2] } }),
    );
    assert.deepEqual((await runForJson([file, "--recipe", recipe])).ratings, [
      { value: 2, count: 200 },
    ]);
    const { stdout } = await runCommand([file, "--recipe", recipe]);
    assert.match(stdout, /^200 records \(from 1,000 read\), 0 rejected/);
  });

  test("gives a repeated problem one row, with its count and its first lines", async () => {
    const rows = `${"5,Fine,2024-03-01\n".repeat(200)}${"4,Good,soon\n".repeat(30)}`;
    const { stdout } = await runCommand([], `rating,text,date\n${rows}`);
    assert.match(stdout, /what\n +30 {2}input:202,203,204,205,206,… {2}The time .*\n$/);
  });

  test("names its own flag for dates that could be read either way", async () => {
    const { stdout } = await runCommand([], "rating,text,date\n5,Fine tea,01/02/2024\n");
    assert.match(stdout, /--day-first or --no-day-first settles it/);
  });

  test("names its own flag for a backslash that may escape a quote, and obeys it", async () => {
    const table = `rating,text\n${"5,Fine tea\n".repeat(9)}1,"The 12\\", not the large"\n`;
    assert.match((await runCommand([], table)).stdout, /--backslashes or --no-backslashes settles/);
    const report = JSON.parse((await runCommand(["--json", "--backslashes"], table)).stdout);
    assert.deepEqual(report.problems, []);
    assert.equal(report.describe.length.max, 'The 12", not the large'.length);
  });

  test("exits 0 with a partial report, and marks it", async () => {
    const { status, stdout } = await runCommand([], gzipSync(csv).subarray(0, 5000));
    assert.equal(status, 0);
    assert.match(stdout, /^PARTIAL/m);
  });

  test("exits 1 on failure and 2 on a usage error, with the cause and no report", async () => {
    const cases = [
      [[createTempFile("empty.csv", "")], 1, /empty\.csv.*\[empty-file\]/],
      [[`${file}.absent`], 1, /reviews\.csv\.absent/],
      [[file, "--recipe", `${file}.absent`], 2, /--recipe.*absent/],
      [[file, "--json", "--html"], 2, /--json and --html cannot be combined/],
      [[file, "--colour"], 2, /--colour/],
      [[file, "--threads", "many"], 2, /--threads takes a number/],
      [[file, "--text-rules", "spacy"], 2, /: --text-rules must be .*spacy/],
      [[file, "--language", "xx"], 2, /: --language must be .*\[invalid-argument\]/],
      [[file, "--helpful-above", "75"], 2, /: --helpful-above must be/],
      [[file, "--scale", "5..1"], 2, /: --scale's MAX must be above the lowest rating \(5\)/],
      [[file, "--negative-up-to", "4", "--positive-from", "2"], 2, /: --positive-from must be/],
      [[file, "--threads", "0"], 2, /: --threads must be/],
      [[file, "--include", "everything"], 2, /complaints/],
    ];
    for (const [args, expected, cause] of cases) {
      const { status, stdout, stderr } = await runCommand(args);
      assert.deepEqual([status, stdout], [expected, ""]);
      assert.match(stderr, cause);
    }
  });

  test("escapes a file's control characters", async () => {
    const controls = "\u001b[2J\u009b31m\u202e";
    const row = JSON.stringify({ rating: 1, [`t${controls}`]: `bad ${controls} tea` });
    const path = createTempFile("controls.jsonl", `${row}\n${row}\n{${controls}\n`);
    for (const args of [[], ["--json"], ["--rating", controls]]) {
      const { stdout, stderr } = await runCommand([path, "--text", `t${controls}`, ...args]);
      assert.match(stdout + stderr, /\\u(009b|\{9b\})/);
      assert.doesNotMatch(stdout + stderr, /[^\n\P{C}]/u);
    }
  });

  test("has every flag of its help in the manual", async () => {
    const { status, stdout } = await runCommand(["--help"]);
    const manual = readFileSync(projectPath("docs/cli.md"), "utf8");
    assert.equal(status, 0);
    assert.deepEqual(
      stdout.match(/--[a-z-]+/g).filter((flag) => !manual.includes(flag)),
      [],
    );
  });
});
