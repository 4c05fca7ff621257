import { rmSync } from "node:fs";
import { basename } from "node:path";
import { type Files, listFiles, readFiles, writeFiles } from "../lib/files.ts";
import { buildOtherModels } from "../models/index.ts";

const MODELS_DIRECTORY = "dist/models";

/** Writes the topic models of the languages other than English to dist/models. */
export async function buildModels(): Promise<void> {
  const files = await buildOtherModels();
  rmSync(MODELS_DIRECTORY, { recursive: true, force: true });
  writeFiles(MODELS_DIRECTORY, files);
}

/** The models that an earlier step wrote, if any. It downloads nothing. */
export function readBuiltModels(): Files {
  const files = [...readFiles(listFiles(MODELS_DIRECTORY))];
  return new Map(files.map(([path, bytes]) => [basename(path), bytes]));
}
