// Driving the app, and timing it from inside the page.
import { drop } from "../../tests/support/drop.js";

/**
 * Drops a file on the app. The result's `waitUntilIdle()` waits for the view to be complete, and gives the
 * time since the last drop, click or input. `longestTask()` gives the longest task so far.
 */
export async function dropAndWatch(page, path) {
  const watch = await page.evaluateHandle(startWatching);
  await drop(page, path);
  return {
    waitUntilIdle: () => watch.evaluate((watch) => watch.waitUntilIdle()),
    longestTask: () => watch.evaluate((watch) => watch.longestTask),
  };
}

function startWatching() {
  let start;
  for (const type of ["drop", "click", "input"]) {
    addEventListener(
      type,
      (event) => {
        start = event.timeStamp;
      },
      { capture: true },
    );
  }
  const watch = {
    longestTask: 0,
    /** The time from the last event to the first frame in which a view is complete. */
    async waitUntilIdle() {
      do {
        await new Promise(requestAnimationFrame);
        const failure = document.querySelector('[role="alert"]')?.textContent;
        if (failure) throw new Error(failure);
      } while (
        !document.querySelector("main.view") ||
        document.querySelector('[aria-busy="true"]')
      );
      return performance.now() - start;
    },
  };
  new PerformanceObserver((tasks) => {
    watch.longestTask = Math.max(
      watch.longestTask,
      ...tasks.getEntries().map((task) => task.duration),
    );
  }).observe({ type: "longtask" });
  return watch;
}
