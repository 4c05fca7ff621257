import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** An absolute path, from one relative to the project's root. */
export const projectPath = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The path of one of the project's own test files. */
export const fixturePath = (name) => projectPath(`tests/fixtures/${name}`);

/** The path of a real review file. Other people's data is kept beside the project, not in it. */
export const corpusPath = (name) => projectPath(`../shared/corpus/${name}`);

/** Options for a test that reads the corpus: `test(name, needsCorpus, ...)`. */
export const needsCorpus = { skip: !existsSync(corpusPath("")) && "there is no ../shared/corpus" };

/** A new directory outside the project, removed when the process ends. */
export function createTempDirectory() {
  root ??= makeRoot();
  return mkdtempSync(join(root, "case-"));
}

/** Writes a file, in a new temporary directory unless one is given, and returns its path. */
export function createTempFile(name, contents, directory = createTempDirectory()) {
  const path = join(directory, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  return path;
}

let root;

function makeRoot() {
  const directory = mkdtempSync(join(tmpdir(), "starfold-test-"));
  process.on("exit", () => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
