// npm run format
import { runPackage } from "./lib/process.ts";
import { cargo } from "./lib/toolchain.ts";

/** Formats all code, and applies the linter's safe fixes. */
export default async function format(): Promise<void> {
  await cargo(["fmt", "--all"]);
  await runPackage("@biomejs/biome/bin/biome", ["check", "--write"]);
}
