/** The longest time for which a loop blocks messages, such as a cancellation. */
const TIME_SLICE_MS = 15;

/** Tells a long-running loop when to yield to the event loop. */
export class TimeSlicer {
  #sliceStart = performance.now();

  isDue(): boolean {
    return performance.now() - this.#sliceStart > TIME_SLICE_MS;
  }

  async yieldNow(): Promise<void> {
    await yieldToEventLoop();
    this.#sliceStart = performance.now();
  }
}

/** Browsers delay a timer by 4 ms or more, but not a message. */
export function yieldToEventLoop(): Promise<unknown> {
  return new Promise((resolve) => {
    if (typeof setImmediate === "function") return void setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
}
