// Runs scripts/NAME.ts, first installing the npm packages if they are missing or out of date.
// It is plain JavaScript because what runs TypeScript is one of those packages.
import { fileURLToPath } from "node:url";
import { installPackages } from "./lib/packages.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
installPackages(".");

const { register } = await import("tsx/esm/api");
register();
const [name, ...args] = process.argv.slice(2);
try {
  await (await import(`./${name}.ts`)).default(args);
} catch (error) {
  console.error(`\n${error.message}`);
  process.exit(1);
}
