import { StarfoldError } from "../../error.ts";
import { createBrowserHost } from "./browser.ts";
import { createNodeHost } from "./node.ts";
import type { Host } from "./types.ts";

let host: Host | undefined;

/** The host that this code runs in. Throws `load-failed` if it is too old. */
export function getHost(): Host {
  host ??= createHost();
  return host;
}

function createHost(): Host {
  const { process } = globalThis;
  if (typeof process?.getBuiltinModule === "function") return createNodeHost();
  if (process?.versions?.node && typeof Worker === "undefined") {
    const message = `Starfold needs Node 20.16 or a later 20, or 22.3 or later. This is ${process.version}.`;
    throw new StarfoldError("load-failed", message);
  }
  return createBrowserHost();
}
