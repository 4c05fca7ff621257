import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { cacheDirectory, withLock } from "./cache.ts";
import { logStep, run } from "./process.ts";

const isWindows = process.platform === "win32";

/**
 * Creates the virtual environment `name` in the cache, and installs the packages of the file
 * `requirements` that it lacks. Returns the path of its interpreter.
 */
export function ensurePythonEnvironment(name: string, requirements: string): Promise<string> {
  const directory = join(cacheDirectory, `python-${name}`);
  const python = join(directory, isWindows ? "Scripts/python.exe" : "bin/python");
  return withLock(`python-${name}-install`, async () => {
    if (!existsSync(python)) {
      logStep(`Creating the Python environment "${name}"`);
      await run(isWindows ? "python" : "python3", ["-m", "venv", directory]);
    }
    await installWithPip(python, ["--requirement", requirements]);
    return python;
  });
}

/** Installs the wheel in `directory` with its dependencies, replacing any of the same version. */
export async function installWheel(python: string, directory: string): Promise<void> {
  const wheels = readdirSync(directory).map((name) => join(directory, name));
  await installWithPip(python, ["--force-reinstall", "--no-deps", ...wheels]);
  await installWithPip(python, wheels);
}

async function installWithPip(python: string, args: string[]): Promise<void> {
  await run(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", ...args]);
}
