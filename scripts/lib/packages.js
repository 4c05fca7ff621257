// Plain JavaScript, because what runs TypeScript is one of the packages that this installs.
import { execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

/**
 * Installs the npm packages of a directory if they are missing or out of date.
 * @param {string} directory
 */
export function installPackages(directory) {
  const stamp = `${directory}/node_modules/.installed-lock.json`;
  const lock = readFileSync(`${directory}/package-lock.json`, "utf8");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) return;
  // `npm pack --dry-run` and `npm install --global` pass their settings down to this install.
  const flags = "--ignore-scripts --include=dev --no-dry-run --no-global --no-audit --no-fund";
  execSync(`npm ci ${flags}`, { cwd: directory, stdio: ["ignore", 2, 2] });
  writeFileSync(stamp, lock);
}
