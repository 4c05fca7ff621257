import { chmodSync, rmSync } from "node:fs";
import { writeFile, writeFiles } from "../lib/files.ts";
import { type Assets, withWorker } from "./assets.ts";
import { assetsModule, bundleText, externalLibrary, relativeToScript } from "./bundle.ts";
import { isQuickBuild } from "./rust.ts";

/** Writes the library, its assets, the report renderer and the command to dist/lib. */
export async function buildLibrary(assets: Assets): Promise<void> {
  const plugins = [assetsModule(assets.files, relativeToScript("assets/"), assets.worker)];
  // Line breaks stay, since Node prints the source line of an uncaught error.
  const minification = { minify: false, minifyIdentifiers: !isQuickBuild, minifySyntax: true };
  const library = await bundleText("www/lib/index.ts", { plugins, ...minification });
  const command = await bundleText("www/cli/main.ts", {
    platform: "node",
    plugins: [externalLibrary],
    minify: false,
  });

  const report = await bundleText("www/report/index.ts", { plugins: [externalLibrary] });

  rmSync("dist/lib", { recursive: true, force: true });
  writeFile("dist/lib/index.js", withBundlerHints(library));
  writeFile("dist/lib/report.js", report);
  writeFile("dist/lib/cli.js", command);
  chmodSync("dist/lib/cli.js", 0o755);
  writeFiles("dist/lib/assets", withWorker(assets));
}

/** Tells other bundlers to ignore the import in `loadScript`, in comments that minifying would strip. */
function withBundlerHints(library: string): string {
  const scriptImport = /import\((?=[\w$]+\.href\))/;
  if (!scriptImport.test(library)) throw new Error("The import in loadScript was not found.");
  return library.replace(scriptImport, "import(/* webpackIgnore: true */ /* @vite-ignore */ ");
}
