import { type SpawnOptions, spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import which from "which";
import { cacheDirectory, withLock } from "./cache.ts";
import { captureOutput, logStep, run } from "./process.ts";

/** The pinned compiler. Threads need the standard library rebuilt, so its source comes too. */
export const rustVersion = "1.96.0";

const condaPrefix = join(cacheDirectory, `rust-${rustVersion}`);
const components = ["rust-src", "clippy", "rustfmt"];

let toolchainRoot: Promise<string> | undefined;

/** The directory that holds the pinned toolchain, which is installed first if necessary. */
export function ensureToolchain(): Promise<string> {
  toolchainRoot ??= withLock("toolchain", async () => {
    const root =
      findInstalledToolchain() ?? (await installFromRustup()) ?? (await installFromCondaForge());
    if (root) return root;
    throw new Error(
      `Starfold is built with Rust ${rustVersion}, which could not be installed.\n` +
        "Install rustup (https://rustup.rs) or micromamba, then run this again.",
    );
  });
  return toolchainRoot;
}

/** Runs the pinned cargo. */
export async function cargo(args: string[], options: SpawnOptions = {}): Promise<string> {
  const bin = join(await ensureToolchain(), "bin");
  const env = { ...process.env, ...options.env, PATH: bin + delimiter + process.env.PATH };
  return run(join(bin, "cargo"), args, { ...options, env });
}

/** Runs the pinned cargo, and returns its standard output. */
export function cargoOutput(args: string[], options: SpawnOptions = {}): Promise<string> {
  return cargo(args, { ...options, stdio: ["ignore", "pipe", "inherit"] });
}

function findInstalledToolchain(): string | undefined {
  if (isComplete(condaPrefix)) return condaPrefix;
  const sysroot = ["run", rustVersion, "rustc", "--print", "sysroot"];
  const root = spawnSync("rustup", sysroot, {
    encoding: "utf8",
    env: { ...process.env, RUSTUP_AUTO_INSTALL: "0" },
  }).stdout?.trim();
  return root && isComplete(root) ? root : undefined;
}

function isComplete(root: string): boolean {
  const has = (program: string) => which.sync(program, { path: join(root, "bin"), nothrow: true });
  const source = join(root, "lib/rustlib/src/rust/library");
  return existsSync(source) && ["cargo", "cargo-clippy", "rustfmt"].every(has);
}

function installFromRustup(): Promise<string | undefined> {
  const options = ["--no-self-update", "--profile=minimal", `--component=${components}`];
  return installWith("rustup", ["toolchain", "install", rustVersion, ...options]);
}

function installFromCondaForge(): Promise<string | undefined> {
  rmSync(condaPrefix, { recursive: true, force: true });
  const options = ["--yes", "--quiet", "--prefix", condaPrefix, "--channel", "conda-forge"];
  const packages = [`rust=${rustVersion}`, `rust-src=${rustVersion}`];
  return installWith("micromamba", ["create", ...options, ...packages]);
}

async function installWith(installer: string, args: string[]): Promise<string | undefined> {
  if (!which.sync(installer, { nothrow: true })) return undefined;
  logStep(`Installing Rust ${rustVersion} with ${installer}`);
  return captureOutput(installer, args).then(findInstalledToolchain, () => undefined);
}
