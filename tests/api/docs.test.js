// Runs the manual's scripts and command lines, and checks its recipes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import * as starfold from "../../dist/lib/index.js";
import * as reportModule from "../../dist/lib/report.js";
import { createTempDirectory, createTempFile, projectPath } from "../support/files.js";
import { execute } from "../support/node.js";
import { generateReviews } from "../support/planted-reviews.js";
import { csvOf } from "../support/shop.js";
import { snippets } from "../support/snippets.js";

const rows = generateReviews({ count: 1500 }).map((review) => ({
  ProductId: review.asin,
  UserId: review.reviewerID,
  HelpfulnessNumerator: review.helpful[0],
  HelpfulnessDenominator: review.helpful[1],
  Score: review.overall,
  Time: review.unixReviewTime,
  Summary: review.summary,
  Text: review.reviewText,
}));

const csv = csvOf(rows);

/** The files that the snippets name. */
const FILES = {
  "Reviews.csv": csv,
  "reviews.csv": csv,
  "reviews.csv.gz": gzipSync(csv),
  "march.csv": csv,
  "exports/april.csv": csv,
  "more.jsonl.gz": gzipSync(rows.map((row) => JSON.stringify(row)).join("\n")),
  "shop.recipe.json": '{ "version": 1, "themes": { "Leaks": ["leaking lid"] } }',
  "export.csv": "Note;Avis\n5;Très bon\n",
  "beer.json": JSON.stringify([{ "review/taste": 7, author: { id: "a" }, text: "Hoppy" }]),
};

process.chdir(createTempDirectory());
for (const [name, text] of Object.entries(FILES)) createTempFile(name, text, ".");

/** What a fragment takes for granted. A snippet with an import has to name all that it uses. */
async function surroundings(t) {
  const reviews = await starfold.open("Reviews.csv");
  t.after(() => reviews.close());
  const { signal } = new AbortController();
  const others = { files: ["Reviews.csv"], recipeText: '{ "version": 1 }', show: assert.fail };
  return { ...starfold, reviews, signal, writeFile, ...others };
}

async function runScript(t, snippet) {
  const given = /^import /m.test(snippet) ? {} : await surroundings(t);
  const body = snippet
    .replace(/^import (\{.*\}) from "starfold"/gm, "const $1 = starfold")
    .replace(/^import (\{.*\}) from "starfold\/report"/gm, "const $1 = reportModule")
    .replace(/^(.*); \/\/ always$/gm, "assert.ok($1);")
    // An object by itself shows a result.
    .replace(/^\{.*\}\s*$/s, "($&)")
    // Where a site would serve the package's assets.
    .replaceAll('"/starfold/', JSON.stringify(projectPath("dist/lib/assets/")).slice(0, -1));
  const names = { ...given, starfold, reportModule, assert };
  await new AsyncFunction(...Object.keys(names), `"use strict"; {${body}}`)(
    ...Object.values(names),
  );
}

/** `npx starfold` as it is where the package is installed. The real npx would ask a registry. */
const NPX = 'npx() { test "$1" = starfold && shift && "$NODE" "$COMMAND" "$@"; }';
const env = { ...process.env, NODE: process.execPath, COMMAND: projectPath("dist/lib/cli.js") };
const { scripts } = JSON.parse(readFileSync(projectPath("package.json"), "utf8"));

/** The command must print a report. A line for npm builds or installs, so only its script is checked. */
async function runCommands(_, snippet) {
  for (const line of snippet.trim().split("\n")) {
    const script = /\bnpm (?:run )?(\S+)/.exec(line)?.[1];
    if (script) {
      assert.ok(script in scripts || ["pack", "install"].includes(script), line);
      continue;
    }
    const { status, stdout, stderr } = await execute("sh", ["-c", `${NPX}; ${line}`], { env });
    assert.deepEqual([status, stderr], [0, ""], line);
    const saved = / > (\S+)/.exec(line)?.[1];
    const report = saved ? readFileSync(saved, "utf8") : stdout;
    assert.match(report, /^(1,500|3,000) records, 0 rejected|"records": 1500,/, line);
  }
}

const AsyncFunction = runScript.constructor;
const CHECKS = {
  js: runScript,
  sh: runCommands,
  json: (_, snippet) => starfold.parseRecipe(snippet),
};
/** Diagrams, formulas and headers; markup, which the browser tests run; and Python, which python/tests runs. */
const NOT_RUN_HERE = ["", "text", "html", "python"];

for (const { location, language, text } of snippets) {
  if (NOT_RUN_HERE.includes(language)) continue;
  test(`the snippet at ${location}`, async (t) => {
    assert.ok(CHECKS[language], `Nothing checks a snippet in ${language}.`);
    await CHECKS[language](t, text);
  });
}
