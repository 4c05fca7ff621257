import { copyFileSync } from "node:fs";
import { writeFile, writeFiles } from "../lib/files.ts";
import type { Assets } from "./assets.ts";
import { bundle, externalLibrary } from "./bundle.ts";
import { emitDeclarations } from "./declarations.ts";
import { buildLibrary } from "./library.ts";
import { noticesFile, renderNotices } from "./notices.ts";

const entryPoints = {
  index: "www/lib/index.ts",
  element: "www/element/index.ts",
  report: "www/report/index.ts",
};

/** Writes all of dist/lib: the library, and the custom element, the types and the notices. */
export async function buildPackage(assets: Assets): Promise<void> {
  await buildLibrary(assets);
  const element = await bundle({
    entryPoints: { element: entryPoints.element },
    chunkNames: "element-[hash]",
    splitting: true,
    plugins: [externalLibrary],
  });
  writeFiles("dist/lib", element);
  writeDeclarations();
  writeFile(`dist/lib/${noticesFile}`, await renderNotices());
}

function writeDeclarations(): void {
  copyFileSync("www/element/react.d.ts", "dist/lib/react.d.ts");
  writeFiles("dist/lib/types", emitDeclarations(Object.values(entryPoints)));
  for (const [name, source] of Object.entries(entryPoints)) {
    writeFile(`dist/lib/${name}.d.ts`, `export * from "./types/${source.replace(/ts$/, "js")}";\n`);
  }
}
