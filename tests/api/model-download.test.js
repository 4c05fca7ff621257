import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tsImport } from "tsx/esm/api";
import { createTempDirectory } from "../support/files.js";

const { downloadFile } = await tsImport("../../scripts/models/download.ts", import.meta.url);

test("a model file is kept only if its hash matches", async () => {
  const directory = createTempDirectory();
  const [url, path] = ["data:,weights", join(directory, "model")];
  await assert.rejects(downloadFile(url, path, "0".repeat(64)), /its SHA-256 is \w+, expected 0+/);
  assert.deepEqual(readdirSync(directory), []);
  await downloadFile(url, path, createHash("sha256").update("weights").digest("hex"));
  assert.equal(readFileSync(path, "utf8"), "weights");
});
