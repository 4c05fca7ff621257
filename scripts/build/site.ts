import { readFileSync, rmSync } from "node:fs";
import { assetHeaders, isolationHeaders } from "../../www/site/headers.ts";
import type { Release } from "../../www/site/release.ts";
import { computeIntegrity, type Files, hashFiles, writeFile, writeFiles } from "../lib/files.ts";
import { type Assets, isOptionalAsset, withWorker } from "./assets.ts";
import { assetsModule, bundle, bundleText, relativeToScript } from "./bundle.ts";
import { readBuiltModels } from "./models.ts";
import { noticesFile, renderNotices } from "./notices.ts";
import { renderPage } from "./page.ts";

/** Writes the static site to dist/site. */
export async function buildSite(assets: Assets): Promise<void> {
  const files = await bundleSiteAssets(assets);
  const unversionedPage = await renderSitePage("");
  const directory = `assets/${hashFiles(files, unversionedPage)}`;
  const release: Release = {
    directory,
    integrity: Object.fromEntries(
      [...files].map(([name, bytes]) => [name, computeIntegrity(bytes)]),
    ),
    precached: [...files.keys()].filter((name) => !isOptionalAsset(name)),
  };
  const serviceWorker = await bundleText("www/site/service-worker/main.ts", {
    format: "iife",
    define: { RELEASE: JSON.stringify(release) },
  });

  rmSync("dist/site", { recursive: true, force: true });
  writeFiles(`dist/site/${directory}`, files);
  writeFile("dist/site/index.html", await renderSitePage(directory));
  writeFile("dist/site/service-worker.js", serviceWorker);
  writeFile("dist/site/_headers", renderHeadersFile());
  writeFile(`dist/site/${noticesFile}`, await renderNotices());
}

async function bundleSiteAssets(assets: Assets): Promise<Files> {
  const loaded = new Map([...withWorker(assets), ...readBuiltModels()]);
  const plugins = [assetsModule(loaded, relativeToScript(""))];
  const scripts = await bundle({ entryPoints: ["www/site/main.ts"], splitting: true, plugins });
  const copied = ["icon.svg", "manifest.json"].map(
    (name) => [name, readFileSync(`www/site/${name}`)] as const,
  );
  return new Map([...loaded, ...scripts, ...copied]);
}

function renderSitePage(directory: string): Promise<string> {
  return renderPage({
    script: `<script type="module" src="${directory}/main.js"></script>`,
    head: [
      `<link rel="icon" href="${directory}/icon.svg">`,
      `<link rel="manifest" href="${directory}/manifest.json">`,
    ],
    policy: ["script-src 'self' 'wasm-unsafe-eval'", "connect-src 'self'", "manifest-src 'self'"],
  });
}

/** The file from which Netlify and Cloudflare Pages take their headers. */
function renderHeadersFile(): string {
  const rules = {
    "/*": { ...isolationHeaders, "X-Content-Type-Options": "nosniff" },
    "/assets/*": { ...assetHeaders, "Cache-Control": "public, max-age=31536000, immutable" },
  };
  return Object.entries(rules)
    .flatMap(([path, headers]) => [
      `${path}\n`,
      ...Object.entries(headers).map(([name, value]) => `  ${name}: ${value}\n`),
    ])
    .join("");
}
