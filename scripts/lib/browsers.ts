import { existsSync, readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import which from "which";
import { logStep, run, runPackage } from "./process.ts";

const chromiumNames = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

// Ubuntu has /etc/debian_version too, but its browsers are snaps.
const canInstallPackages =
  process.getuid?.() === 0 &&
  existsSync("/etc/os-release") &&
  /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));

/** The first of these programs that is installed. */
export function findProgram(names: string[]): string | undefined {
  return names.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ?? undefined;
}

/** The Chromium that tests drive: $CHROMIUM, the system's, or Playwright's. */
export function findChromium(): string | undefined {
  const downloaded = [chromium.executablePath()].find(existsSync);
  return process.env.CHROMIUM ?? findProgram(chromiumNames) ?? downloaded;
}

/** Installs a Chromium if there is none: Debian's when run as root, or else Playwright's. */
export async function ensureChromium(): Promise<void> {
  if (findChromium()) return;
  if (canInstallPackages) await aptInstall(["chromium"]);
  else await runPackage("playwright-core/cli.js", ["install", "--no-shell", "chromium"]);
  if (!findChromium()) throw new Error("Install Chromium or Chrome, or set CHROMIUM to its path.");
}

/** Installs Firefox and WebKitGTK where that can be done. Elsewhere their tests are skipped. */
export async function ensureOtherBrowsers(): Promise<void> {
  const hasAll = ["firefox-esr", "WebKitWebDriver", "xvfb-run"].every((name) =>
    findProgram([name]),
  );
  if (hasAll || !canInstallPackages) return;
  await aptInstall(["firefox-esr", "webkit2gtk-driver", "xvfb", "xauth"]);
}

async function aptInstall(names: string[]): Promise<void> {
  logStep(`Installing ${names.join(", ")}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  await run("apt-get", ["update", "-qq"], { env });
  await run("apt-get", ["install", "-qqy", "--no-install-recommends", ...names], { env });
}
