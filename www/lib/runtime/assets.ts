import { assetUrls, workerSource } from "starfold:assets";
import { StarfoldError } from "../error.ts";
import { getHost } from "./hosts/index.ts";
import { type EngineOptions, resolveSettings, type Settings } from "./options.ts";
import { describeRequestError, redactUrl } from "./urls.ts";

/** The name of a topic model that the package does not carry, with its language. */
const OPTIONAL_MODEL = /^topics-(?!en\b)(\w+)/;

/** Compiled code is small and slow to produce, so it outlives the workers. */
const compiledEngines = new Map<string, Promise<WebAssembly.Module>>();

/** The URL of the asset `name`: under `assetsUrl`, or else where the build put it. */
export function locateAsset(name: string, settings: Settings): URL {
  const modelsUrl = OPTIONAL_MODEL.test(name) ? locateModels(settings) : undefined;
  const directory = modelsUrl ?? settings.assetsUrl;
  const url = directory ? new URL(name, directory) : assetUrls[name]?.();
  if (!url) throw new StarfoldError("load-failed", `This build has no ${name}.`);
  // Turbopack makes URLs that have no origin, and a worker from a blob cannot supply one.
  return url.href.startsWith("/") ? getHost().resolve(url.href) : url;
}

/** `modelsUrl`, or else `dist/models` if the library was loaded from `dist/lib` on disk. */
function locateModels(settings: Settings): URL | undefined {
  if (settings.modelsUrl || settings.assetsUrl) return settings.modelsUrl;
  const engineUrl = assetUrls["engine.wasm"]?.();
  return engineUrl?.protocol === "file:" ? new URL("../../models/", engineUrl) : undefined;
}

/** The source text or the URL of the workers' script. */
export function getWorkerScript(settings: Settings): string | URL {
  return settings.workerUrl ?? workerSource ?? locateAsset("worker.js", settings);
}

/** The bytes of the asset `name`. */
export function readAsset(name: string, settings: Settings): Promise<Uint8Array> {
  return loadAsset(name, settings, getHost().readAsset);
}

/** The exports of an on-demand script, on the caller's thread. */
export function loadScript<T>(name: string, options: EngineOptions): Promise<T> {
  const loader = (url: URL) => import(url.href);
  return loadAsset(name, resolveSettings(options), loader);
}

/** The engine's compiled code. A failure is not cached, so the next call retries. */
export function compileEngine(settings: Settings): Promise<WebAssembly.Module> {
  const key = String(settings.assetsUrl);
  let module = compiledEngines.get(key);
  if (!module) {
    module = loadAsset("engine.wasm", settings, getHost().compileWasm);
    module.catch(() => compiledEngines.delete(key));
    compiledEngines.set(key, module);
  }
  return module;
}

async function loadAsset<T>(name: string, settings: Settings, loader: (url: URL) => Promise<T>) {
  let url: URL | undefined;
  try {
    url = locateAsset(name, settings);
    return await loader(url);
  } catch (cause) {
    const source = url && url.protocol !== "data:" ? ` from ${redactUrl(url)}` : "";
    const language = OPTIONAL_MODEL.exec(name)?.[1];
    const hint = language
      ? `Topics in the language "${language}" need this model. "npm run build" writes it to dist/models; set modelsUrl to a copy of that directory.`
      : "If the package's assets are elsewhere, set assetsUrl.";
    const message = `Could not load ${name}${source}: ${describeRequestError(cause)}. ${hint}`;
    throw new StarfoldError("load-failed", message);
  }
}
