import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory, projectPath } from "./files.js";
import { execute } from "./node.js";

/** The settings that `npm test` hands down must not reach the consumers' own npm. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_TEST)/.test(name)),
  ),
  NEXT_TELEMETRY_DISABLED: "1",
};

/** Runs a program in a directory, and returns its output. Failing fails the test. */
export async function runOrFail(cwd, program, ...args) {
  const { status, stdout, stderr } = await execute(program, args, { cwd, env, timeout: 800_000 });
  assert.equal(status, 0, `${program} ${args.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

let tarball;

/** The path of the package as `npm pack` makes it from the current build. */
export function packTarball() {
  const directory = createTempDirectory();
  tarball ??= runOrFail(
    projectPath(""),
    "npm",
    "pack",
    "--ignore-scripts",
    "--pack-destination",
    directory,
  ).then((output) => join(directory, output.trim().split("\n").at(-1)));
  return tarball;
}

/** A copy of one of the consumer projects, outside the checkout, with the tarball installed. */
export async function createConsumer(name) {
  const directory = createTempDirectory();
  const sources = projectPath("tests/package/consumers");
  cpSync(join(sources, name), directory, { recursive: true });
  for (const shared of ["job.js", "main.js"])
    cpSync(join(sources, shared), join(directory, shared));
  await runOrFail(
    directory,
    "npm",
    "install",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
    await packTarball(),
  );
  return directory;
}
