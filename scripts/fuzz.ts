// npm run fuzz [-- TARGET...]. FUZZ_SECONDS is the time for each target, ten minutes by default.
import { mkdirSync } from "node:fs";
import { logStep, run, selectSteps } from "./lib/process.ts";
import { cargo, cargoOutput } from "./lib/toolchain.ts";

const coverage = [
  "-Cpasses=sancov-module",
  "-Cllvm-args=-sanitizer-coverage-level=3",
  "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
  "-Cllvm-args=-sanitizer-coverage-pc-table",
  "-Cllvm-args=-sanitizer-coverage-trace-compares",
];

/** The targets of fuzz/src/main.rs, each with the most bytes that an input may have. */
const lengths = {
  files: 600,
  csv: 200,
  json: 200,
  "key-value": 200,
  values: 150,
  tokens: 300,
  phrases: 600,
};

/** Fuzzes the named targets, or all. An input that fails is left in fuzz/target. */
export default async function fuzz(names: string[]): Promise<void> {
  const byName = Object.fromEntries(Object.entries(lengths).map((entry) => [entry[0], entry]));
  const targets = selectSteps(byName, names, Object.keys(lengths));
  // Naming the platform keeps the instrumentation out of build scripts.
  const platform = /host: (\S+)/.exec(await cargoOutput(["-vV"]))?.[1];
  const build = ["build", "--release", "--manifest-path=fuzz/Cargo.toml", `--target=${platform}`];
  await cargo(build, { env: { RUSTFLAGS: coverage.join(" ") } });
  for (const [name, length] of targets) {
    logStep(`Fuzzing ${name}`);
    const corpus = `fuzz/target/corpus/${name}`;
    mkdirSync(corpus, { recursive: true });
    const options = [
      `-max_total_time=${process.env.FUZZ_SECONDS ?? 600}`,
      `-max_len=${length}`,
      "-timeout=10",
      `-artifact_prefix=fuzz/target/${name}-`,
    ];
    const program = `fuzz/target/${platform}/release/starfold-fuzz`;
    const env = { ...process.env, FUZZ_TARGET: name };
    await run(program, [...options, corpus, "fuzz/seeds"], { env });
  }
}
