import { rmSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { writeFiles } from "../lib/files.ts";
import { logStep, run } from "../lib/process.ts";
import { ensurePythonEnvironment } from "../lib/python.ts";
import { ensureToolchain } from "../lib/toolchain.ts";
import type { Assets } from "./assets.ts";
import { isQuickBuild } from "./rust.ts";

export const WHEEL_DIRECTORY = "dist/python";

/** The interpreter of the environment that builds and tests the wheel. */
export function ensureDevelopmentEnvironment(): Promise<string> {
  return ensurePythonEnvironment("dev", "python/requirements-dev.txt");
}

/** Builds the wheel, with the language data and the English topic model, into dist/python. */
export async function buildWheel({ files }: Assets): Promise<void> {
  const python = await ensureDevelopmentEnvironment();
  for (const directory of [WHEEL_DIRECTORY, "python/starfold/assets"]) {
    rmSync(directory, { recursive: true, force: true });
  }
  writeFiles(
    "python/starfold/assets",
    new Map([...files].filter(([name]) => name.endsWith(".bin"))),
  );
  logStep("Compiling the Python wheel");
  const env = {
    ...process.env,
    PATH: join(await ensureToolchain(), "bin") + delimiter + process.env.PATH,
  };
  const args = ["build", "--quiet", "--locked", `--out=${resolve(WHEEL_DIRECTORY)}`];
  await run(python, ["-m", "maturin", ...args, `--profile=${isQuickBuild ? "dev" : "release"}`], {
    cwd: "python",
    env,
  });
}
