import { readdirSync, readFileSync } from "node:fs";
import { projectPath } from "./files.js";

const manual = readdirSync(projectPath("docs")).filter((name) => name.endsWith(".md"));
const pages = ["README.md", "bench/README.md", ...manual.map((name) => `docs/${name}`)];

/** Every fenced block of the docs, as `{ location, language, text }`. */
export const snippets = pages.flatMap((page) => {
  const markdown = readFileSync(projectPath(page), "utf8");
  return Array.from(markdown.matchAll(/^```(\w*)\n(.*?)^```$/gms), (block) => {
    const line = markdown.slice(0, block.index).split("\n").length;
    return { location: `${page}:${line}`, language: block[1], text: block[2] };
  });
});
