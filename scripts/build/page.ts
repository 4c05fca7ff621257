// index.html names its script and style sheets by their sources. These are the ways to ship them.
import { readFileSync } from "node:fs";
import { computeIntegrity } from "../lib/files.ts";
import { bundleText } from "./bundle.ts";

const scriptTag = /<script\b[^>]*\bsrc="[^"]*"[^>]*><\/script>/;
const styleSheetTag = /<link\b[^>]*\bhref="(?:\.?\/)?([^"]*\.css)"[^>]*>/g;

/** What a product puts into the page. */
export interface PageParts {
  /** Replaces the script's tag. */
  script: string;
  /** Tags for the head. */
  head: string[];
  /** The Content-Security-Policy directives that differ from product to product. */
  policy: string[];
}

/** The page with its style sheets inlined, under a policy that lets nothing leave the origin. */
export async function renderPage(parts: PageParts): Promise<string> {
  let html = readFileSync("index.html", "utf8");
  for (const [tag, path = ""] of html.matchAll(styleSheetTag)) {
    const sheet = await bundleText(path);
    html = html.replace(tag, () => `<style>${sheet}</style>`);
  }
  const sheets = [...html.matchAll(/<style>(.*?)<\/style>/gs)].map(([, sheet = ""]) =>
    hashSource(sheet),
  );
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "img-src 'self' data: blob:",
    `style-src 'self' ${sheets.join(" ")}`.trim(),
    ...parts.policy,
  ].join("; ");
  const head = [`<meta http-equiv="Content-Security-Policy" content="${policy}">`, ...parts.head];
  return html
    .replace(/<meta charset[^>]*>/, (charset) => [charset, ...head].join("\n    "))
    .replace(scriptTag, () => parts.script);
}

/** The policy source that allows one inline script or style sheet. */
export function hashSource(inline: string): string {
  return `'${computeIntegrity(inline)}'`;
}
