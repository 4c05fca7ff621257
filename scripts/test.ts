// npm test [-- STEP...]
import { ensureDevelopmentEnvironment, WHEEL_DIRECTORY } from "./build/python.ts";
import { buildRust, threadedFlags, wasmEnvironment, wasmTarget } from "./build/rust.ts";
import build from "./build.ts";
import { ensureChromium, ensureOtherBrowsers } from "./lib/browsers.ts";
import { listFiles } from "./lib/files.ts";
import { logStep, run, runPackage, selectSteps } from "./lib/process.ts";
import { installWheel } from "./lib/python.ts";
import { cargo } from "./lib/toolchain.ts";

const crates = ["--workspace", "--exclude=bindgen", "--locked"];
const deny = ["--", "--deny=warnings"];

const steps = {
  async check() {
    logStep("Checking format, lints and types");
    await cargo(["fmt", "--all", "--check"]);
    await runPackage("@biomejs/biome/bin/biome", ["check", "--error-on-warnings"]);
    await buildRust();
    for (const project of [".", "www/site/service-worker"]) {
      await runPackage("typescript/bin/tsc", ["--project", project]);
    }
    await cargo(["clippy", "--workspace", "--locked", "--all-targets", ...deny]);
    const env = wasmEnvironment(threadedFlags);
    await cargo(["clippy", ...crates, ...wasmTarget, "--target-dir=target/wasm", ...deny], { env });
  },
  async rust() {
    logStep("Running the Rust tests");
    await cargo(["test", "--quiet", ...crates]);
  },
  api: () => runNodeTests("api", ["lib"]),
  async browser() {
    await ensureChromium();
    await runNodeTests("browser", ["package", "site", "single"]);
  },
  async python() {
    await build(["lib", "python"]);
    logStep("Checking and testing the Python package");
    const options = { cwd: "python" };
    await cargo(["fmt", "--check"], options);
    await cargo(["clippy", "--quiet", "--locked", ...deny], options);
    const python = await ensureDevelopmentEnvironment();
    await installWheel(python, WHEEL_DIRECTORY);
    const sources = ["--config=pyproject.toml", ".", "../bench/python"];
    await run(python, ["-m", "ruff", "format", "--check", ...sources], options);
    await run(python, ["-m", "ruff", "check", ...sources], options);
    await run(python, ["-m", "mypy"], options);
    // From the project's root, where the installed wheel is the only `starfold` to import.
    await run(python, ["-m", "pytest", "--quiet", "python/tests"]);
  },
  async package() {
    await ensureChromium();
    await ensureOtherBrowsers();
    await runNodeTests("package", ["package"]);
  },
};

async function runNodeTests(directory: string, products: string[]): Promise<void> {
  await build(products);
  logStep(`Running the ${directory} tests`);
  const files = listFiles(`tests/${directory}`).filter((path) => path.endsWith(".test.js"));
  await run(process.execPath, [
    "--test",
    "--test-reporter=spec",
    "--test-timeout=900000",
    ...files,
  ]);
}

/** Runs the named steps, or all but the slow tests of the packed package and the wheel. */
export default async function test(names: string[]): Promise<void> {
  for (const step of selectSteps(steps, names, ["check", "rust", "api", "browser"])) await step();
}
