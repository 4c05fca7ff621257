// The esbuild settings that all of the products share.
import { relative, resolve } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import type { Files } from "../lib/files.ts";
import { isQuickBuild } from "./rust.ts";

/** The source files of all that was bundled so far, for the third-party notices. */
export const bundledSources = new Set<string>();

/** Bundles in memory. The paths of the result are relative to the output directory. */
export async function bundle(options: BuildOptions): Promise<Files> {
  const { outputFiles, metafile } = await build({
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: !isQuickBuild,
    legalComments: "none",
    logLevel: "silent",
    outdir: "dist",
    ...options,
    plugins: [...(options.plugins ?? []), styleSheetsAsText],
    metafile: true,
    write: false,
  });
  for (const source of Object.keys(metafile.inputs)) bundledSources.add(source);
  const name = (path: string) => relative("dist", path).replaceAll("\\", "/");
  return new Map(outputFiles.map((file) => [name(file.path), file.contents]));
}

/** Bundles one entry point into one text. */
export async function bundleText(entry: string, options: BuildOptions = {}): Promise<string> {
  const [contents] = (await bundle({ entryPoints: [entry], ...options })).values();
  return new TextDecoder().decode(contents);
}

/** Supplies `starfold:assets`. `locate` gives the source code of an asset's URL. */
export function assetsModule(
  assets: Files,
  locate: (name: string) => string,
  worker?: string,
): Plugin {
  const urls = [...assets.keys()].map((name) => `"${name}": () => ${locate(name)}`);
  const contents = `export const assetUrls = { ${urls} };
    export const workerSource = ${JSON.stringify(worker)};`;
  return {
    name: "assets",
    setup(build) {
      build.onResolve({ filter: /^starfold:assets$/ }, ({ path }) => ({
        path,
        namespace: "assets",
      }));
      build.onLoad({ filter: /^/, namespace: "assets" }, () => ({ contents }));
    },
  };
}

/** An asset's URL in the form that other bundlers recognise and follow. */
export function relativeToScript(directory: string): (name: string) => string {
  return (name) => `new URL("./${directory}${name}", import.meta.url)`;
}

/** Marks the library as external, for a bundle in the same directory. */
export const externalLibrary: Plugin = {
  name: "sibling library",
  setup(build) {
    build.onResolve({ filter: /^starfold$|index\.ts$/ }, ({ path, resolveDir }) => {
      const isLibrary =
        path === "starfold" || resolve(resolveDir, path) === resolve("www/lib/index.ts");
      return isLibrary ? { path: "./index.js", external: true } : undefined;
    });
  },
};

const styleSheetsAsText: Plugin = {
  name: "style sheets as text",
  setup(build) {
    build.onResolve({ filter: /\.css$/ }, ({ path, resolveDir, kind }) =>
      kind === "import-statement"
        ? { path: relative(".", resolve(resolveDir, path)), namespace: "sheet" }
        : undefined,
    );
    build.onLoad({ filter: /^/, namespace: "sheet" }, async ({ path }) => ({
      contents: await bundleText(path),
      loader: "text",
    }));
  },
};
