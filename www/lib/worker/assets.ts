import { getErrorMessage, StarfoldError } from "../error.ts";
import type { AssetLoader } from "../io/types.ts";
import type { Channel } from "./channel.ts";
import type { HostMethods } from "./protocol.ts";

/** Loads assets through the caller's thread, which knows their URLs and may fetch. */
export function createAssetLoader(host: Channel<HostMethods>): AssetLoader {
  const scripts = new Map<string, unknown>();

  async function importScript(name: string): Promise<unknown> {
    const url = await host.call("locateAsset", name);
    return import(url).catch((error) => {
      const reason = getErrorMessage(error).replace(url, name);
      throw new StarfoldError("load-failed", `Could not load ${name}: ${reason}`);
    });
  }

  return {
    loadAsset: (name) => host.call("readAsset", name),
    async loadScript(name) {
      if (!scripts.has(name)) scripts.set(name, await importScript(name));
      return scripts.get(name);
    },
  };
}
