// npm run screenshot
import { chromium } from "playwright-core";
import build from "./build.ts";
import { ensureChromium, findChromium } from "./lib/browsers.ts";
import { isolationHeaders, listen, staticFiles } from "./lib/server.ts";

/** Retakes the README's picture of the sample's overview. */
export default async function screenshot(): Promise<void> {
  await build(["site"]);
  await ensureChromium();
  const server = await listen(staticFiles("dist/site", isolationHeaders));
  // Grey anti-aliasing looks right on any screen, and makes a smaller file.
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-lcd-text"],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1320, height: 1148 } });
    await page.goto(server.url);
    await page.getByRole("button", { name: "Try a sample" }).click();
    await page.getByRole("switch", { name: /duplicates/ }).waitFor();
    await page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
    await page.mouse.move(0, 0);
    await page.screenshot({ path: "docs/screenshot.png" });
  } finally {
    await Promise.all([browser.close(), server.close()]);
  }
}
