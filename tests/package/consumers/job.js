// What every consumer runs: the main job, and inputs that need each kind of on-demand asset.
export async function job({ analyze, open }, options) {
  const data = (name) => new URL(`/data/${name}`, location.href);
  const bag = await open(
    [data("reviews.csv.gz"), data("reviews.parquet"), data("reviews.xlsx")],
    options,
  );
  const { threads, ...report } = await analyze(data("reviews.csv"), options);
  const packed = await bag.count().compute();
  // Writing Arrow loads a script on the page's own thread.
  await new Response(bag.select("Score").toArrow()).arrayBuffer();
  await bag.close();
  return { threads, threadsReason: bag.threadsReason, report, packed };
}
