// The caller's side of the engine:
// dataset ─▶ engine (one per set of options) ─▶ session (the engine's workers, until a crash).
export type { MemoryUse, Progress } from "../worker/protocol.ts";
export { loadScript } from "./assets.ts";
export { type Dataset, openDataset, type RunOptions, runJob } from "./dataset.ts";
export { memoryUse, preload } from "./engine.ts";
export type { Input, Replayable } from "./inputs/index.ts";
export { ENGINE_OPTIONS, type EngineOptions, type Threads, type ThreadsReason } from "./options.ts";
