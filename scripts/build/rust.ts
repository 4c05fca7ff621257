// Everything that cargo produces: the WASM modules, the engine's glue and the boundary's types.
import { copyFileSync, cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { type Files, listFiles, writeFile } from "../lib/files.ts";
import { logStep, run, runPackage } from "../lib/process.ts";
import { cargo, cargoOutput, ensureToolchain } from "../lib/toolchain.ts";
import { buildInMirror } from "./mirror.ts";

/** Whether to trade the product's speed and size for the build's. */
export const isQuickBuild = Boolean(process.env.STARFOLD_QUICK);

/** The target of every module. */
export const wasmTarget = ["--target=wasm32-unknown-unknown", "-Zbuild-std=panic_abort,std"];

const generatedDirectory = "www/lib/generated";
const profile = isQuickBuild ? "quick" : "release";
const plainFlags = ["-Ctarget-feature=+simd128", "-Clink-arg=-zstack-size=2097152"];
// Only the engine has a panic hook, so a module's panic messages could never be shown.
const moduleFlags = isQuickBuild
  ? plainFlags
  : [...plainFlags, "-Zunstable-options", "-Cpanic=immediate-abort"];
const threadLocals = ["__wasm_init_tls", "__tls_size", "__tls_align", "__tls_base"];

/** The compiler's flags for the engine. */
export const threadedFlags = [
  ...plainFlags,
  "-Ctarget-feature=+atomics,+bulk-memory",
  "-Clink-args=--shared-memory --import-memory --max-memory=4294967296",
  ...threadLocals.map((name) => `-Clink-arg=--export=${name}`),
];

/** The environment in which stable cargo rebuilds the standard library with these flags. */
export function wasmEnvironment(flags: string[]) {
  return { RUSTC_BOOTSTRAP: "1", CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") };
}

/** Brings www/lib/generated up to date, and returns the modules and stopword lists by asset name. */
export async function buildRust(): Promise<Files> {
  const moduleCrates = listFiles("modules", ["target"])
    .filter((path) => path.endsWith("/Cargo.toml") && readFileSync(path, "utf8").includes("cdylib"))
    .map((manifest) => dirname(manifest));
  const results = await Promise.all([buildTypes(), buildEngine(), buildModules(moduleCrates)]);

  rmSync(generatedDirectory, { recursive: true, force: true });
  const filter = (path: string) => !/\.(wasm|bin)/.test(basename(path));
  for (const result of results) cpSync(result, generatedDirectory, { recursive: true, filter });
  const modules = results
    .flatMap((result) => listFiles(result))
    .filter((path) => /\.(wasm|bin)$/.test(path));
  return new Map(modules.map((path) => [basename(path).replace("_bg", ""), readFileSync(path)]));
}

function buildTypes(): Promise<string> {
  return buildInMirror(
    { name: "types", sources: ["crate"], mirror: "native" },
    async (cwd, result) => {
      logStep("Generating the engine's TypeScript types and stopword assets");
      const command = ["run", "--quiet", "--package=starfold", "--features=typescript"];
      const runExample = (name: string, ...args: string[]) =>
        cargoOutput([...command, `--example=${name}`, "--", ...args], { cwd });
      writeFile(join(result, "types.ts"), await runExample("typescript"));
      await runExample("stopwords", result);
    },
  );
}

function buildEngine(): Promise<string> {
  return buildInMirror(
    { name: `engine-${profile}`, sources: ["crate", "scripts/bindgen"], mirror: profile },
    async (cwd, result) => {
      logStep("Compiling the engine");
      const [bindgen, module] = await Promise.all([
        buildBindgen(),
        compileCrate(cwd, "crate", threadedFlags),
      ]);
      await run(join(bindgen, "bin", "bindgen"), [module, result, "engine"]);
      if (!isQuickBuild) await optimizeWasm(join(result, "engine_bg.wasm"));
    },
  );
}

/** Saves 25 KB of gzip, most by placing similar functions together. The -O levels increase the size. */
async function optimizeWasm(module: string): Promise<void> {
  const passes = [
    "dae",
    "code-folding",
    "simplify-locals-nostructure",
    "precompute-propagate",
    "optimize-instructions",
    "remove-unused-brs",
    "rse",
    "remove-unused-module-elements",
    "memory-packing",
    "coalesce-locals",
    "reorder-locals",
    "vacuum",
    "duplicate-function-elimination",
    "reorder-functions-by-name",
    "strip-debug",
    "strip-target-features",
  ].map((pass) => `--${pass}`);
  await runPackage("binaryen/bin/wasm-opt", [module, ...passes, "--output", module]);
}

/** The on-demand modules have their own memory and a C ABI, so they need no glue. */
function buildModules(crates: string[]): Promise<string> {
  const name = `converters-${profile}`;
  return buildInMirror({ name, sources: ["modules"], mirror: name }, async (cwd, result) => {
    for (const crate of crates) {
      logStep(`Compiling ${crate}`);
      const module = join(result, `${basename(crate)}.wasm`);
      copyFileSync(await compileCrate(cwd, crate, moduleFlags), module);
    }
  });
}

function buildBindgen(): Promise<string> {
  return buildInMirror(
    { name: "bindgen", sources: ["scripts/bindgen"], mirror: "bindgen" },
    async (cwd, result) => {
      await cargo(
        ["build", "--quiet", "--package=bindgen", "--profile=quick", "--target-dir=target"],
        { cwd },
      );
      const program = process.platform === "win32" ? "bindgen.exe" : "bindgen";
      cpSync(join(cwd, "target/quick", program), join(result, "bin", program));
    },
  );
}

/** Keeps the build machine's directories out of panic messages. The last matching prefix wins. */
async function getPathRemapFlags(workspace: string): Promise<string[]> {
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  const registries = join(cargoHome, "registry", "src");
  // A registry's directory is named after its host, and exists only once a crate was fetched.
  await cargo(["fetch", "--quiet", wasmTarget[0] as string], { cwd: workspace });
  const prefixes = [
    workspace,
    cargoHome,
    ...readdirSync(registries).map((name) => join(registries, name)),
    join(await ensureToolchain(), "lib", "rustlib", "src", "rust", "library"),
  ];
  return prefixes.map((prefix) => `--remap-path-prefix=${prefix}=`);
}

/** Compiles one crate of the workspace at `cwd`, and returns the module's path. */
async function compileCrate(cwd: string, crate: string, flags: string[]): Promise<string> {
  const env = wasmEnvironment([...flags, ...(isQuickBuild ? [] : await getPathRemapFlags(cwd))]);
  const selection = [
    "--lib",
    `--manifest-path=${crate}/Cargo.toml`,
    `--profile=${profile}`,
    ...wasmTarget,
  ];
  const output = ["--quiet", "--message-format=json-render-diagnostics", "--target-dir=target"];
  const messages = await cargoOutput(["build", ...selection, ...output], { cwd, env });
  const files = messages
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).filenames ?? []);
  return files.findLast((path) => path.endsWith(".wasm"));
}
