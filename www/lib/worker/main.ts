// The entry point of every worker, in a page and in Node.
import { getErrorMessage } from "../error.ts";
import { Channel, type Port } from "./channel.ts";
import { Coordinator } from "./coordinator.ts";
import { starfoldDetectEncoding } from "./encoding.ts";
import { joinPool } from "./pool.ts";
import type { HostMethods, WorkerMethods } from "./protocol.ts";
import { starfoldRegex } from "./regex.ts";
import { starfoldSegments } from "./segments.ts";
import { starfoldWarmUp } from "./warm-up.ts";

let coordinator: Coordinator;

const host: Channel<HostMethods> = new Channel(createHostPort(), {
  async startEngine(message) {
    coordinator = await Coordinator.start(message, host);
    return coordinator.threads;
  },
  joinPool: (message) => lockAcquired.then(() => joinPool(message, reportCrash)),
  openDataset: (...parameters) => coordinator.openDataset(...parameters),
  closeDataset: (datasetId) => coordinator.closeDataset(datasetId),
  runJob: (...parameters) => coordinator.runJob(...parameters),
  cancelJob: (jobId) => coordinator.cancelJob(jobId),
  getMemoryUse: () => coordinator.getMemoryUse(),
} satisfies WorkerMethods);

/** A pool thread must have its lock before it runs tasks, since it then never returns to its event loop. */
const lockAcquired = acquireLock();

// The engine calls these: the first just before it traps, with the panic message.
Object.assign(globalThis, {
  starfoldPanic: reportCrash,
  starfoldDetectEncoding,
  starfoldRegex,
  starfoldSegments,
  starfoldWarmUp,
});

/** A browser sends no event when it terminates a worker, but it does release the worker's locks. */
function acquireLock(): Promise<void> {
  return new Promise((resolve) => {
    if (!globalThis.isSecureContext || !navigator.locks) return resolve();
    const lockName = `starfold ${crypto.randomUUID()}`;
    const holdForever = () => new Promise(() => resolve(host.notify("watchLock", lockName)));
    navigator.locks.request(lockName, holdForever).catch(() => resolve());
  });
}

function reportCrash(cause: unknown): void {
  host.notify("reportCrash", getErrorMessage(cause));
}

function createHostPort(): Port {
  const parent = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
  return {
    post: (message, transfer) =>
      parent ? parent.postMessage(message, transfer) : postMessage(message, { transfer }),
    listen(receive) {
      if (parent) parent.on("message", receive);
      else addEventListener("message", ({ data }) => receive(data));
    },
  };
}
