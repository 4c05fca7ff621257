import { posix } from "node:path";
import ts from "typescript";
import type { Files } from "../lib/files.ts";

const relativeImport = /(?<=from "|import\(")(\.[^"]*)\.[jt]s(?=")/g;

/** The type declarations of these source files and of all that they mention, by source path. */
export function emitDeclarations(entries: string[]): Files {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, ts.sys.getCurrentDirectory());
  const emitting = { noEmit: false, declaration: true, emitDeclarationOnly: true };
  const program = ts.createProgram(entries, { ...options, ...emitting });

  const files: Files = new Map();
  const sources = new Set(entries);
  for (const source of sources) {
    const file = program.getSourceFile(source);
    if (!file) throw new Error(`The package's types mention ${source}, which is not a source.`);
    const { emitSkipped } = program.emit(file, (_, text) => {
      const shipped = text.replace(relativeImport, (_, stem) => {
        sources.add(posix.join(posix.dirname(source), `${stem}.ts`));
        return `${stem}.js`;
      });
      files.set(source.replace(/\.ts$/, ".d.ts"), Buffer.from(shipped));
    });
    if (emitSkipped) throw new Error(`The types of ${source} could not be written out.`);
  }
  return files;
}
