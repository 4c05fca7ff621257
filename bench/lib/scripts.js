// What the benchmarks share with the build, which is TypeScript.
import { tsImport } from "tsx/esm/api";

export { projectPath } from "../../tests/support/files.js";
export {
  findChromium,
  isolationHeaders,
  listen,
  staticFiles,
} from "../../tests/support/scripts.js";
export const { cacheDirectory } = await tsImport("../../scripts/lib/cache.ts", import.meta.url);
