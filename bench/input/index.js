import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheDirectory } from "../lib/scripts.js";
import { formats } from "./formats.js";
import { generateReviews } from "./reviews.js";

const generator = readdirSync(import.meta.dirname).reduce(
  (hash, name) => hash.update(readFileSync(join(import.meta.dirname, name))),
  createHash("sha256"),
);
const directory = join(cacheDirectory, "bench", generator.digest("hex").slice(0, 12));

/** The path of a generated file, which is written if the cache does not have it. */
export async function getGeneratedFile(name, format, records) {
  const path = join(directory, `${name}.${format}`);
  if (existsSync(path)) return path;
  mkdirSync(directory, { recursive: true });
  const tempPath = `${path}.${process.pid}`;
  await writeFile(tempPath, formats[format](records));
  renameSync(tempPath, path);
  if (statSync(path).size > 10e6) console.error(`> Wrote ${path}`);
  return path;
}

/** The path of the standard reviews. Every format holds the same ones. */
export const getReviewFile = (count, format) =>
  getGeneratedFile(`reviews-${count}`, format, generateReviews(count));
