// The app, from a dropped file to a complete overview, and then a click on a filter.
import { getReportRuns } from "../lib/analyze.js";
import { dropAndWatch } from "../lib/app.js";
import { formatDuration, formatResident, median, printGoal, printTime } from "../lib/output.js";

export async function run(bench) {
  const { path } = await bench.getInput();
  const analyzeMs = printTime("analyze() alone", await getReportRuns(bench, "default"));
  const runs = await bench.repeat(() =>
    bench.browser.withFreshPage("dist/site/", (page) => timeInteractions(page, path)),
  );
  const overview = printTime("Drop to overview", runs, (run) => run.drop, formatResident(runs));
  printGoal("Drop to overview, over analyze() alone", overview / analyzeMs, { atMost: 2 });
  printGoal(
    "Filter click to updated overview",
    median(runs, (run) => run.click),
    { atMost: 400 },
    formatDuration,
  );
  // The browser only reports tasks of 50 ms and more.
  const formatTaskDuration = (ms) => (ms < 50 ? "< 50 ms" : formatDuration(ms));
  printGoal(
    "Longest task on the page's thread",
    median(runs, (run) => run.longestTask),
    { atMost: 100 },
    formatTaskDuration,
  );
}

async function timeInteractions(page, path) {
  const watch = await dropAndWatch(page, path);
  const drop = await watch.waitUntilIdle();
  // The top rating keeps the most reviews, which makes it the slowest filter.
  await page.locator('fieldset[aria-label="Rating"] button').last().click();
  return { drop, click: await watch.waitUntilIdle(), longestTask: await watch.longestTask() };
}
