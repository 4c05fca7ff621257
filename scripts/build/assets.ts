import { resolve } from "node:path";
import type { Plugin } from "esbuild";
import { type Files, listFiles } from "../lib/files.ts";
import { buildEnglishModel } from "../models/index.ts";
import { bundle, bundleText } from "./bundle.ts";
import { buildRust } from "./rust.ts";

/** What the runtime needs besides its own code. */
export interface Assets {
  /** The WASM modules, the English topic model and the on-demand scripts. */
  files: Files;
  /** The one classic script that the coordinator and the pool's threads all run. */
  worker: string;
}

/** Builds the assets. */
export async function buildAssets(): Promise<Assets> {
  const [modules, englishModel] = await Promise.all([buildRust(), buildEnglishModel()]);
  const scripts = await bundle({
    entryPoints: ["io", "output"].flatMap((stage) => listFiles(`www/lib/${stage}/on-demand`)),
    entryNames: "[name]",
    // Node prints the source line of an uncaught error.
    lineLimit: 200,
  });
  const worker = await bundleText("www/lib/worker/main.ts", {
    format: "iife",
    external: ["node:*"],
    plugins: [replacePoolHelper],
  });
  return { files: new Map([...modules, ...englishModel, ...scripts]), worker };
}

/** Whether the asset `name` is too large to precache or to embed: a model for another language. */
export function isOptionalAsset(name: string): boolean {
  return /^topics-(?!en\b)/.test(name);
}

/** The assets as the files of a directory, the workers' script among them. */
export function withWorker({ files, worker }: Assets): Files {
  return new Map([...files, ["worker.js", Buffer.from(worker)]]);
}

// wasm-bindgen-rayon's helper cannot report errors, stop its pool or run in Node.
const replacePoolHelper: Plugin = {
  name: "replace pool helper",
  setup(build) {
    build.onResolve({ filter: /workerHelpers\.js$/ }, () => ({
      path: resolve("www/lib/worker/pool.ts"),
    }));
  },
};
