import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, posix } from "node:path";

/** File contents by relative path. */
export type Files = Map<string, Uint8Array>;

/** The files at or under a path, in order, excluding the directories named in `skip`. */
export function listFiles(path: string, skip: string[] = []): string[] {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => !skip.includes(name))
    .sort()
    .flatMap((name) => listFiles(posix.join(path, name), skip));
}

/** Reads files into memory. */
export function readFiles(paths: string[]): Files {
  return new Map(paths.map((path) => [path, readFileSync(path)]));
}

/** Writes a file and its directories. An unchanged file keeps its modification time. */
export function writeFile(path: string, contents: Uint8Array | string): void {
  if (existsSync(path) && readFileSync(path).equals(Buffer.from(contents))) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}

/** Writes files under a directory. */
export function writeFiles(directory: string, files: Files): void {
  for (const [path, contents] of files) writeFile(posix.join(directory, path), contents);
}

/** The digest of `contents` as Subresource Integrity and Content Security Policy write it. */
export function computeIntegrity(contents: Uint8Array | string): string {
  return `sha256-${createHash("sha256").update(contents).digest("base64")}`;
}

/** A short hash that changes whenever a path, a file or the salt does. */
export function hashFiles(files: Files, salt = ""): string {
  const hash = createHash("sha256").update(salt);
  for (const [path, contents] of files)
    hash.update(`${path}\0${contents.length}\0`).update(contents);
  return hash.digest("hex").slice(0, 16);
}
