import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { basename } from "node:path";
import { text } from "node:stream/consumers";

/** Runs a program, and throws if its exit status is not 0. Returns its output, if piped. */
export async function run(program: string, args: string[], options: SpawnOptions = {}) {
  const child = spawn(program, args, { stdio: "inherit", ...options });
  const [output, [status]] = await Promise.all([
    child.stdout ? text(child.stdout) : "",
    once(child, "close"),
  ]);
  if (status !== 0) throw new Error(`Failed: ${basename(program)} ${args.join(" ")}`);
  return output;
}

/** Runs a program, and returns its standard output. */
export function captureOutput(program: string, args: string[], options: SpawnOptions = {}) {
  return run(program, args, { ...options, stdio: ["ignore", "pipe", "inherit"] });
}

/** Runs a command that an npm package installed, such as `typescript/bin/tsc`. */
export function runPackage(script: string, args: string[]) {
  return run(process.execPath, [`node_modules/${script}`, ...args]);
}

/** Logs a build step. Standard output is left to npm, which prints JSON there. */
export function logStep(step: string): void {
  console.error(`> ${step}`);
}

/** The steps that the command line names, or else `defaults`. */
export function selectSteps<Step>(
  steps: Record<string, Step>,
  names: string[],
  defaults: string[],
) {
  return (names.length > 0 ? names : defaults).map((name) => {
    const step = steps[name];
    if (!step) throw new Error(`"${name}" is not one of: ${Object.keys(steps).join(", ")}`);
    return step;
  });
}
