import { getErrorMessage, StarfoldError } from "../error.ts";
import type { AssetLoader } from "./types.ts";

const compiledModules = new Map<string, WebAssembly.Module>();

/** Creates an instance of the on-demand module `name`. Its memory is freed with the instance. */
export async function instantiateModule<Exports>(
  name: string,
  assets: AssetLoader,
): Promise<Exports> {
  const module = compiledModules.get(name) ?? (await compileModule(name, assets));
  compiledModules.set(name, module);
  const { exports } = await WebAssembly.instantiate(module, createImportStubs(module));
  return exports as Exports;
}

async function compileModule(name: string, assets: AssetLoader): Promise<WebAssembly.Module> {
  const bytes = (await assets.loadAsset(name)) as Uint8Array<ArrayBuffer>;
  return WebAssembly.compile(bytes).catch((error) => {
    throw new StarfoldError("load-failed", `Could not load ${name}: ${getErrorMessage(error)}`);
  });
}

/** The zip and xls libraries import a clock and random numbers, which only their writers use. */
function createImportStubs(module: WebAssembly.Module): WebAssembly.Imports {
  const imports: WebAssembly.Imports = {};
  for (const { module: namespace, name } of WebAssembly.Module.imports(module)) {
    imports[namespace] ??= {};
    imports[namespace][name] = () => {
      throw new Error(`An on-demand module called the unsupported import ${name}.`);
    };
  }
  return imports;
}
