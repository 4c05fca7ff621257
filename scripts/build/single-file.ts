import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { writeFile } from "../lib/files.ts";
import { type Assets, isOptionalAsset } from "./assets.ts";
import { assetsModule, bundleText } from "./bundle.ts";
import { renderNotices } from "./notices.ts";
import { hashSource, renderPage } from "./page.ts";

const MEDIA_TYPES: Record<string, string> = {
  ".wasm": "application/wasm",
  ".js": "text/javascript",
};

/** Writes dist/starfold.html. A page from `file://` can fetch no file, so its assets are data URLs. */
export async function buildSingleFile(assets: Assets): Promise<void> {
  const files = new Map([...assets.files].filter(([name]) => !isOptionalAsset(name)));
  const embed = (name: string) => {
    const type = MEDIA_TYPES[extname(name)] ?? "application/octet-stream";
    return `new URL("${toDataUrl(type, files.get(name) as Uint8Array)}")`;
  };
  const bundled = await bundleText("www/app/main.tsx", {
    plugins: [assetsModule(files, embed, assets.worker)],
  });
  // esbuild escapes "</script" but not "<!--", which also changes how HTML reads a script.
  const script = bundled.replaceAll("<!--", "\\x3C!--");
  const page = await renderPage({
    script: `<script type="module">${script}</script>`,
    head: [
      `<link rel="icon" href="${toDataUrl("image/svg+xml", readFileSync("www/site/icon.svg"))}">`,
    ],
    policy: [
      `script-src ${hashSource(script)} 'wasm-unsafe-eval' data:`,
      "worker-src blob:",
      "connect-src data:",
    ],
  });
  writeFile(
    "dist/starfold.html",
    `${page}<!--\n${(await renderNotices()).replace(/--!?>/g, "")}-->\n`,
  );
}

function toDataUrl(type: string, contents: Uint8Array): string {
  return `data:${type};base64,${Buffer.from(contents).toString("base64")}`;
}
