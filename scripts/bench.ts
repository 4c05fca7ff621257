// npm run bench [-- SUITE... OPTION...]

import { isQuickBuild } from "./build/rust.ts";
import build from "./build.ts";
import { ensureChromium } from "./lib/browsers.ts";
import { installPackages } from "./lib/packages.js";
import { logStep, run } from "./lib/process.ts";

/** Installs the peers, builds what is measured, and runs the benchmarks. */
export default async function bench(args: string[]): Promise<void> {
  installPackages("bench");
  if (!args.includes("--help")) {
    if (isQuickBuild) logStep("STARFOLD_QUICK is set, so this is not the build that ships");
    await ensureChromium();
    await build(["lib", "site"]);
  }
  await run(process.execPath, ["bench/main.js", ...args]);
}
