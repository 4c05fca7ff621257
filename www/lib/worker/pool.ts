// The pool's threads. The caller's thread starts them as the coordinator's siblings, so that it
// receives their errors and can terminate them. This file replaces wasm-bindgen-rayon's own helper.
import {
  initSync,
  initThreadPool,
  type wbg_rayon_PoolBuilder,
  wbg_rayon_start_worker,
} from "../generated/engine.js";
import type { PoolInitMessage } from "./protocol.ts";

let initPoolThreads: (message: PoolInitMessage) => Promise<void>;

/** On the coordinator: starts the pool. False if the memory could not be shared with it. */
export function startPool(threads: number, initThreads: typeof initPoolThreads): Promise<boolean> {
  initPoolThreads = initThreads;
  return initThreadPool(threads);
}

/** Called by `initThreadPool`, which returns this function's promise. */
export async function startWorkers(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  builder: wbg_rayon_PoolBuilder,
): Promise<boolean> {
  try {
    await initPoolThreads({ module, memory, receiver: builder.receiver() });
  } catch {
    // WebKitGTK reports that a page is isolated and still refuses to send the memory.
    return false;
  }
  builder.build();
  return true;
}

/** On a pool thread: instantiates the engine, replies, and then runs tasks until terminated. */
export function joinPool(
  { module, memory, receiver }: PoolInitMessage,
  onTrap: (trap: unknown) => void,
) {
  initSync({ module, memory });
  setTimeout(() => {
    try {
      wbg_rayon_start_worker(receiver);
    } catch (trap) {
      onTrap(trap);
    }
  });
}
