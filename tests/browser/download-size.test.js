import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { projectPath } from "../support/files.js";

const releaseOnly = { skip: Boolean(process.env.STARFOLD_QUICK) && "this is not a release build" };
const readBuilt = (path) => readFileSync(projectPath(`dist/${path}`));
const listBuilt = (directory) =>
  readdirSync(projectPath(`dist/${directory}`)).map((name) => `${directory}/${name}`);
// Only `npm run build` makes the models of other languages.
const assets = ["lib/assets", "models"]
  .filter((directory) => existsSync(projectPath(`dist/${directory}`)))
  .flatMap(listBuilt);

function assertGzippedSize(t, paths, maxBytes) {
  const size = paths.reduce((sum, path) => sum + gzipSync(readBuilt(path), { level: 9 }).length, 0);
  t.diagnostic(`${paths.join(" + ")}: ${size} bytes`);
  assert.ok(size <= maxBytes, `${size} bytes exceed the budget of ${maxBytes}`);
}

// The budget of 900 KB is not met (docs/performance.md). This bound keeps the excess from growing.
test("the report on a CSV downloads at most 1,075 KB", releaseOnly, (t) => {
  assertGzippedSize(t, ["lib/index.js", "lib/assets/engine.wasm"], 1075e3);
});

test("topics download at most 5 MB for English, and 10 MB for another language", (t) => {
  const getLanguage = (path) => /\/topics-([a-z]+)/.exec(path)?.[1];
  const languages = new Set(assets.map(getLanguage).filter(Boolean));
  assert.ok(languages.has("en"));
  for (const language of languages) {
    const paths = assets.filter((path) => getLanguage(path) === language);
    assertGzippedSize(t, paths, language === "en" ? 5e6 : 10e6);
  }
});

test("the engine has panic messages, and no module has a build path", releaseOnly, () => {
  assert.ok(readBuilt("lib/assets/engine.wasm").includes("index out of bounds"));
  const buildPaths = [`${homedir()}/.`, projectPath(""), "/registry/src/", "/rustlib/", "/mirror-"];
  for (const path of assets.filter((path) => path.endsWith(".wasm"))) {
    const module = readBuilt(path);
    assert.deepEqual(
      buildPaths.filter((buildPath) => module.includes(buildPath)),
      [],
      path,
    );
  }
});
