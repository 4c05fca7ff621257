// Faults are injected from outside: `workerUrl` names a script that patches the worker's
// globals and then runs the real worker.
import { readFileSync } from "node:fs";
import { projectPath } from "./files.js";

/** The worker's script, with a call of `patch(...values)` put before it. */
export function injectFault(patch, ...values) {
  const worker = readFileSync(projectPath("dist/lib/assets/worker.js"), "utf8");
  return `(${patch})(...${JSON.stringify(values)});\n${worker}`;
}

/** Refuses large memories, as a phone does. */
export function limitMemory(mebibytes) {
  WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
    construct(Memory, [size]) {
      if (size.maximum > mebibytes * 16) throw new RangeError("could not allocate memory");
      return new Memory(size);
    },
  });
}

/** The name under which the engine exports its allocator, which differs from build to build. */
export function findMallocExport() {
  const glue = readFileSync(projectPath("www/lib/generated/engine.js"), "utf8");
  return /passStringToWasm0\(\w+, wasm\.(\w+)/.exec(glue)[1];
}

/** Takes the low end of the heap as the engine of so many `threads` starts, without touching it. */
export function reserveLowHeap(mebibytes, malloc, threads) {
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, parameters) {
      const { exports } = new Instance(...parameters);
      const engine_new = (...values) => {
        const reservedMib = values[0] === threads ? mebibytes : 0;
        for (let taken = 0; taken < reservedMib; taken++) exports[malloc](2 ** 20, 8);
        return exports.engine_new(...values);
      };
      return { exports: { ...exports, engine_new } };
    },
  });
}

/** Delays the coordinator while the pool starts, so that its threads have to wait for it. */
export function delayCoordinator() {
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, parameters) {
      const { exports } = new Instance(...parameters);
      const wbg_rayon_poolbuilder_build = (...values) => {
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
        return exports.wbg_rayon_poolbuilder_build(...values);
      };
      return { exports: { ...exports, wbg_rayon_poolbuilder_build } };
    },
  });
}

/** Makes one export trap at its nth call. The calls of a pool thread's warm-up do not count. */
export function trapIn(name, nth) {
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, parameters) {
      const { exports } = new Instance(...parameters);
      let calls = 0;
      // Freeing a job outside the memory is a real trap, with no panic before it.
      const trapping = (...values) =>
        ++calls === nth ? exports.__wbg_job_free(-64, 0) : exports[name](...values);
      const wbg_rayon_start_worker = (...values) => {
        calls = Number.NaN;
        return exports.wbg_rayon_start_worker(...values);
      };
      return { exports: { ...exports, wbg_rayon_start_worker, [name]: trapping } };
    },
  });
}

/** Traps on a pool thread when it comes to Chinese text, which it asks the host to split. */
export function trapOnChinese() {
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, parameters) {
      const { exports } = new Instance(...parameters);
      const wbg_rayon_start_worker = (...values) => {
        Intl.Segmenter.prototype.segment = () => exports.__wbg_job_free(-64, 0);
        return exports.wbg_rayon_start_worker(...values);
      };
      return { exports: { ...exports, wbg_rayon_start_worker } };
    },
  });
}

/** Refuses to send a shared memory to another thread, as WebKitGTK does. */
export function refuseSharedMemory() {
  const send = postMessage;
  globalThis.postMessage = (message, options) => {
    if (message.parameters?.[0]?.memory) throw new DOMException("refused", "DataCloneError");
    send(message, options);
  };
}
