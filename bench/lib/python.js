import { tsImport } from "tsx/esm/api";
import { projectPath } from "./scripts.js";

const importScript = (path) => tsImport(`../../scripts/${path}`, import.meta.url);
const { captureOutput, run } = await importScript("lib/process.ts");
const { ensurePythonEnvironment, installWheel } = await importScript("lib/python.ts");

/** The interpreter of an environment with the packages of bench/python/requirements-`name`.txt. */
export const ensurePeerEnvironment = (name) =>
  ensurePythonEnvironment(`bench-${name}`, projectPath(`bench/python/requirements-${name}.txt`));

/** Builds the wheel, and installs it in the environment of `python`. */
export async function installStarfold(python) {
  await run(process.execPath, [projectPath("scripts/run.js"), "build", "python"]);
  await installWheel(python, projectPath("dist/python"));
}

/** Runs `script`, which times itself, in a new process. Returns the JSON that it prints. */
export async function runPythonJob(python, script, ...args) {
  return JSON.parse(await captureOutput(python, [projectPath(script), ...args]));
}

/** Times a whole process that prints JSON. */
export async function timeScript(python, ...args) {
  const start = performance.now();
  const value = JSON.parse(await captureOutput(python, args));
  return { ms: performance.now() - start, value };
}
