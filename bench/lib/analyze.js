const RULES = ["nltk", "default"];

/** In a page: the report on `files`, from before the package loads, and the allocator's peak. */
export async function timeAnalyze(files, options) {
  const { ms, value } = await measureTime(async () =>
    (await importLibrary()).analyze(files, options),
  );
  return { ms, value, peak: (await (await importLibrary()).memoryUse()).peak };
}

/** The runs of the report job on the main input, under `textRules`. */
export async function getReportRuns(bench, textRules) {
  const { path } = await bench.getInput();
  const options = RULES.map((textRules) => ({ textRules }));
  const runs = await bench.memoize("report", () =>
    bench.runColdInterleaved(path, timeAnalyze, options),
  );
  return runs[RULES.indexOf(textRules)];
}
