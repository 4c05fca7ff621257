// The report job in Firefox, beside the same in Chromium.
import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { json } from "node:stream/consumers";
import { otherBrowsers } from "../../tests/support/other-browsers.js";
import { getReportRuns, timeAnalyze } from "../lib/analyze.js";
import { formatRatio, printRow, printTime } from "../lib/output.js";
import { checkEqual } from "../lib/result-checks.js";
import { isolationHeaders, listen, projectPath, staticFiles } from "../lib/scripts.js";

/** Firefox goes on starting for longer than Chromium does. */
const STARTUP_DELAY_MS = 5000;

export async function run(bench) {
  if (!otherBrowsers.Firefox.installed) return printRow("Firefox is not installed", "");
  const { path } = await bench.getInput();
  const inChromium = await getReportRuns(bench, "nltk");
  const chromium = printTime("Chromium, nltk rules", inChromium);
  const runs = await bench.repeat(() => coldRun(path));
  const result = checkEqual(runs[0].value, inChromium[0].value);
  printRow("", formatRatio(printTime("Firefox, nltk rules", runs, undefined, result) / chromium));
}

/** The page does the job by itself, and posts the outcome. */
function pageFor(name) {
  return `<!doctype html><title>Bench</title><script type="module">
    import "/bench/page/index.js";
    const file = new File([await (await fetch("/input")).blob()], ${JSON.stringify(name)});
    await new Promise((resume) => setTimeout(resume, ${STARTUP_DELAY_MS}));
    const job = (${timeAnalyze})([file], { textRules: "nltk" });
    const outcome = await job.catch((error) => ({ failure: error.message }));
    await fetch("/outcome", { method: "POST", body: JSON.stringify(outcome) });
  </script>`;
}

async function coldRun(path) {
  const files = staticFiles(projectPath(""), isolationHeaders);
  const headers = { ...isolationHeaders, "Content-Type": "text/html" };
  const routes = {
    "/": (_, response) => response.writeHead(200, headers).end(pageFor(basename(path))),
    "/input": (_, response) => createReadStream(path).pipe(response),
  };
  const posted = new Promise((resolve) => {
    routes["/outcome"] = (request, response) =>
      resolve(json(request).finally(() => response.end()));
  });
  const server = await listen((request, response) =>
    (routes[request.url] ?? files)(request, response),
  );
  const quit = await otherBrowsers.Firefox.visit(server.url);
  try {
    const outcome = await posted;
    if (outcome.failure) throw new Error(outcome.failure);
    return outcome;
  } finally {
    await quit();
    server.close();
  }
}
