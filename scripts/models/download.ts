// The pretrained embeddings, by their names on Hugging Face.
import { createHash } from "node:crypto";
import { createWriteStream, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { cacheDirectory } from "../lib/cache.ts";
import { logStep } from "../lib/process.ts";

/** A model, with the SHA-256 of each file that the build reads. */
export interface SourceModel {
  name: string;
  hashes: Record<"tokenizer.json" | "model.safetensors", string>;
}

export const ENGLISH_MODEL: SourceModel = {
  name: "minishlab/potion-base-8M",
  hashes: {
    "tokenizer.json": "e67e803f624fb4d67dea1c730d06e1067e1b14d830e2c2202569e3ef0f70bb50",
    "model.safetensors": "f65d0f325faadc1e121c319e2faa41170d3fa07d8c89abd48ca5358d9a223de2",
  },
};

export const MULTILINGUAL_MODEL: SourceModel = {
  name: "minishlab/potion-multilingual-128M",
  hashes: {
    "tokenizer.json": "19f1909063da3cfe3bd83a782381f040dccea475f4816de11116444a73e1b6a1",
    "model.safetensors": "14b5eb39cb4ce5666da8ad1f3dc6be4346e9b2d601c073302fa0a31bf7943397",
  },
};

export const MODEL_NOTICE = `${ENGLISH_MODEL.name} (MIT)
${MULTILINGUAL_MODEL.name} (MIT)

The topic models are pruned and quantized from these Model2Vec embeddings, by Stephan Tulkens and
Thomas van Dongen. Their model cards name the MIT licence, but do not include its text.`;

/** Returns the directory of the model's files, and downloads those that are not cached. */
export async function downloadModel({ name, hashes }: SourceModel): Promise<string> {
  const directory = join(cacheDirectory, "models", hashes["model.safetensors"].slice(0, 16));
  mkdirSync(directory, { recursive: true });
  const endpoint = process.env.HF_ENDPOINT ?? "https://huggingface.co";
  for (const [file, hash] of Object.entries(hashes)) {
    const path = join(directory, file);
    if (existsSync(path)) continue;
    logStep(`Downloading ${file} of ${name}`);
    await downloadFile(`${endpoint}/${name}/resolve/main/${file}`, path, hash);
  }
  return directory;
}

/** Writes `url` to `path`, unless its SHA-256 differs from `expectedHash`. */
export async function downloadFile(url: string, path: string, expectedHash: string): Promise<void> {
  const temporaryPath = `${path}.${process.pid}`;
  try {
    const response = await fetch(url);
    if (!response.ok || !response.body) throw new Error(`HTTP status ${response.status}`);
    const hash = createHash("sha256");
    async function* updateHash(chunks: AsyncIterable<Uint8Array>) {
      for await (const chunk of chunks) {
        hash.update(chunk);
        yield chunk;
      }
    }
    const body = response.body as unknown as AsyncIterable<Uint8Array>;
    await pipeline(updateHash(body), createWriteStream(temporaryPath));
    const actualHash = hash.digest("hex");
    if (actualHash !== expectedHash) {
      throw new Error(`its SHA-256 is ${actualHash}, expected ${expectedHash}`);
    }
    renameSync(temporaryPath, path);
  } catch (cause) {
    throw new Error(`Could not download ${url}: ${(cause as Error).message}`, { cause });
  } finally {
    rmSync(temporaryPath, { force: true });
  }
}
