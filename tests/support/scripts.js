// The parts of scripts/ that the tests share with the build. They are TypeScript.
import { tsImport } from "tsx/esm/api";

const load = (name) => tsImport(`../../scripts/lib/${name}.ts`, import.meta.url);

export const { isolationHeaders, listen, staticFiles } = await load("server");
export const { findChromium, findProgram } = await load("browsers");
