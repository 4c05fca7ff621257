import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { createTempDirectory, createTempFile, projectPath } from "../support/files.js";
import { createConsumer, packTarball, runOrFail } from "../support/package.js";
import { createReviewsCsv, getExpectedRatings } from "../support/reviews.js";

async function checkMainJob(project) {
  createTempFile("reviews.csv", createReviewsCsv(1000), project);
  const program = `import { analyze } from "starfold";
    console.log(JSON.stringify(await analyze("reviews.csv", { threads: 2 })));`;
  const byApi = JSON.parse(
    await runOrFail(project, "node", createTempFile("api.mjs", program, project)),
  );
  const byCommand = await runOrFail(
    project,
    "npx",
    "--no",
    "--",
    "starfold",
    "reviews.csv",
    "--json",
    "--threads=2",
  );
  assert.deepEqual([byApi.ratings, byApi.threads], [getExpectedRatings(1000), 2]);
  assert.deepEqual(JSON.parse(byCommand), byApi);
}

describe("the tarball", () => {
  let project;
  before(async () => {
    project = await createConsumer("node");
  });
  const npx = (...args) => runOrFail(project, "npx", "--no", "--", ...args);

  test("runs the main job, by API and by command", () => checkMainJob(project));

  test("is clean under publint and are-the-types-wrong", async () => {
    await npx("publint", "--strict", await packTarball());
    await npx("attw", "--profile=esm-only", await packTarball());
  });

  test("has types that a strict project accepts", () =>
    npx("tsc", "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "typed.ts"));

  test("names its third parties' licences", () => {
    const notices = readFileSync(
      join(project, "node_modules/starfold/dist/lib/THIRD-PARTY-NOTICES.txt"),
      "utf8",
    );
    for (const name of ["rayon", "encoding_rs", "preact"])
      assert.match(notices, new RegExp(`^${name} \\d`, "m"));
  });
});

const skip = !existsSync(projectPath(".git")) && "this is not a git checkout";
test("the last commit installs from a git URL", { skip }, async () => {
  const project = createTempDirectory();
  createTempFile("package.json", "{}", project);
  await runOrFail(
    project,
    "npm",
    "install",
    "--no-audit",
    "--no-fund",
    `git+${pathToFileURL(projectPath(""))}`,
  );
  await checkMainJob(project);
});
