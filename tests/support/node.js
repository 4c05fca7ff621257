import { execFile } from "node:child_process";
import { pathToFileURL } from "node:url";
import { projectPath } from "./files.js";

/** Runs a program with `input` on its standard input, and returns `{ status, stdout, stderr }`. */
export function execute(program, args, { input, ...options } = {}) {
  return new Promise((resolve) => {
    const settings = { timeout: 120_000, maxBuffer: 2 ** 26, ...options };
    const child = execFile(program, args, settings, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

/** Runs a module's source in a Node of its own, with the built package imported as `starfold`. */
export function executeModule(source) {
  const library = pathToFileURL(projectPath("dist/lib/index.js"));
  const input = `import * as starfold from "${library}";\n${source}`;
  return execute(process.execPath, ["--input-type=module"], { input });
}

const live = new Set();
process.on("worker", (worker) => {
  live.add(worker);
  worker.on("exit", () => live.delete(worker));
});

/** The workers that this process has running, oldest first. */
export const getLiveWorkers = () => [...live];

/** Waits until a condition holds, and throws after a generous timeout. */
export async function waitUntil(condition) {
  const deadline = Date.now() + 45_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Timed out waiting for: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
