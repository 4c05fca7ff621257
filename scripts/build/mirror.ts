import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { cacheDirectory, getOrBuild } from "../lib/cache.ts";
import { hashFiles, listFiles, readFiles, writeFiles } from "../lib/files.ts";
import { rustVersion } from "../lib/toolchain.ts";

const workspace = ["Cargo.toml", "Cargo.lock", "crate", "modules", "scripts/bindgen"];

/** Something that cargo builds. */
export interface Product {
  name: string;
  /** The directories of the crates that it is made from, or by. */
  sources: string[];
  /** Products of different mirrors can be built at the same time. */
  mirror: string;
}

/**
 * Builds a product into a directory, once for all clones with the same sources, and returns the directory.
 *
 * The clones share cargo's work too, but cargo detects changes by modification times, which are not
 * comparable between clones. So it only sees a mirror of the workspace, in which a
 * file is rewritten exactly when its contents change.
 */
export function buildInMirror(
  product: Product,
  build: (mirror: string, result: string) => Promise<void>,
) {
  const files = readFiles(workspace.flatMap((path) => listFiles(path, ["target"])));
  const prefixes = ["Cargo.", ...product.sources];
  const inputs = [...files].filter(([path]) => prefixes.some((prefix) => path.startsWith(prefix)));
  const buildConfig = rustVersion + readFileSync("scripts/build/rust.ts", "utf8");
  const key = `${product.name}-${hashFiles(new Map(inputs), buildConfig)}`;

  const mirrorName = `mirror-${product.mirror}`;
  return getOrBuild(key, mirrorName, (result) => {
    const mirror = join(cacheDirectory, mirrorName);
    for (const path of listFiles(mirror, ["target"])) {
      if (!files.has(relative(mirror, path).replaceAll("\\", "/"))) removeWithEmptyParents(path);
    }
    writeFiles(mirror, files);
    return build(mirror, result);
  });
}

/** Cargo takes every directory under modules/ for a crate, even an empty one. */
function removeWithEmptyParents(path: string): void {
  rmSync(path, { recursive: true });
  if (readdirSync(dirname(path)).length === 0) removeWithEmptyParents(dirname(path));
}
