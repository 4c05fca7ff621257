#!/usr/bin/env node
// The `starfold` command.
import { version } from "../../package.json";
import { asStarfoldError } from "../lib/error.ts";
import { type Command, parseCommand } from "./command.ts";
import { renderHelp } from "./flags.ts";
import { formatError } from "./hints.ts";
import { renderOutput } from "./output.ts";
import { createProgressLine } from "./progress.ts";
import { escapeControls } from "./terminal.ts";

const EXIT_FAILURE = 1;
const EXIT_USAGE = 2;
const EXIT_INTERRUPTED = 130;

// A consumer such as `head` may close the pipe before the report ends.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") reportError(error);
});

try {
  const command = parseCommand(process.argv.slice(2));
  if (command === "help") console.log(renderHelp());
  else if (command === "version") console.log(version);
  else await writeOutput(command);
} catch (error) {
  reportError(error);
}

async function writeOutput(command: Command): Promise<void> {
  const progress = createProgressLine(process.stderr);
  process.once("SIGINT", () => {
    progress.clear();
    process.exit(EXIT_INTERRUPTED);
  });
  try {
    const output = await renderOutput(command, progress.show);
    progress.clear();
    process.stdout.write(output);
  } finally {
    progress.clear();
    // A partly read stdin pipe would keep the process alive.
    if (command.inputs.includes(process.stdin)) process.stdin.destroy();
  }
}

function reportError(error: unknown): void {
  const code = asStarfoldError(error)?.code;
  console.error(`starfold: ${escapeControls(formatError(error))}${code ? ` [${code}]` : ""}`);
  const isUsageError = code === "invalid-argument" || code === "invalid-recipe";
  if (isUsageError) console.error("See starfold --help.");
  process.exitCode = isUsageError ? EXIT_USAGE : EXIT_FAILURE;
}
