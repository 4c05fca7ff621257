// npm run build [-- PRODUCT...]
import { buildAssets } from "./build/assets.ts";
import { buildLibrary } from "./build/library.ts";
import { buildModels } from "./build/models.ts";
import { buildPackage } from "./build/package.ts";
import { buildWheel } from "./build/python.ts";
import { buildSingleFile } from "./build/single-file.ts";
import { buildSite } from "./build/site.ts";
import { selectSteps } from "./lib/process.ts";

const products = {
  lib: buildLibrary,
  models: buildModels,
  package: buildPackage,
  python: buildWheel,
  site: buildSite,
  single: buildSingleFile,
};

/** Builds the named products, or all of them. `lib` is the quickly built core of `package`. */
export default async function build(names: string[]): Promise<void> {
  const steps = selectSteps(products, names, ["package", "models", "site", "single"]);
  const assets = await buildAssets();
  for (const step of steps) await step(assets);
}
