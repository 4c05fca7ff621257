// The globals of a task that runs in the page.

/** `{ ms, value }` of some work. */
globalThis.measureTime = async (action) => {
  const start = performance.now();
  const value = await action();
  return { ms: performance.now() - start, value };
};

/** The package. It is not imported beforehand, so that a cold timing can include it. */
globalThis.importLibrary = () => import("/dist/lib/index.js");

/** Runs a function of plain.js in a worker, which starts before the clock does. */
globalThis.runInWorker = (name, file, argument) =>
  new Promise((resolve, reject) => {
    const worker = new Worker("/bench/page/plain.js", { type: "module" });
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.postMessage({ name, file, argument });
  });
