// The package's features, each as a function of a loaded bag. This runs in a page and in Node.

/** Reads a stream of bytes or of records to its end. */
async function drainStream(stream) {
  for await (const _ of stream);
}

/** Each feature by name, given the package and the names of the file's fields. */
export function listFeatures(starfold, { rating, text, user, product, time, helpful, votes }) {
  const { col, compute, count, countDistinct, fromSequence, it, median } = starfold;
  const [words, length] = [col(text).words(), col(text).length()];
  const countFold = { initial: 0, binop: (n) => n + 1, combine: (a, b) => a + b };
  const labels = [1, 2, 3, 4, 5].map((stars) => ({ [rating]: stars, label: `${stars} stars` }));
  const where = (selection) => (bag) => bag.where(selection).count();
  return {
    count: (bag) => bag.count(),
    take: (bag) => bag.take(20),
    "take, far in": (bag) => bag.take(20, { offset: 500_000 }),
    schema: (bag) => bag.schema(),
    describe: (bag) => bag.describe(),
    "sum, mean, std, min, max": (bag) =>
      compute(["sum", "mean", "std", "min", "max"].map((verb) => bag[verb](votes))),
    "median, countDistinct": (bag) => bag.aggregate({ a: median(length), b: countDistinct(user) }),
    "any, all": (bag) => compute([bag.any(length.lt(0)), bag.all(length.gte(0))]),
    "filter, contains": (bag) => bag.filter(col(text).lower().contains("stale")).count(),
    "remove, regex": (bag) => bag.remove(col(text).matches(/stale|expired/i)).count(),
    "derive, select, rename, drop": (bag) =>
      bag.derive({ length }).drop(user).rename({ length: "n" }).select("n", rating).mean("n"),
    "split, flatten": (bag) => bag.map(col(text).split(" ")).flatten().count(),
    "flatten a field": (bag) =>
      bag
        .derive({ part: col(text).split(". ") })
        .flatten("part")
        .mean(col("part").length()),
    "bigrams the long way": (bag) =>
      bag
        .map(words.withoutStopwords().ngrams(2))
        .flatten()
        .foldby(it, count())
        .topk(20, 1)
        .collect(),
    distinct: (bag) => bag.distinct(user).count(),
    "distinct records": (bag) => bag.distinct().count(),
    randomSample: (bag) => bag.randomSample(0.01).collect(),
    concat: (bag) => bag.concat(bag).mean(rating),
    join: (bag) => bag.join(labels, rating).count(),
    "left join": (bag) => bag.join(labels.slice(2), rating, rating, { how: "left" }).count(),
    sortBy: (bag) => bag.sortBy(votes, { descending: true }).take(20),
    "foldby year": (bag) => bag.foldby(col(time).year(), median(rating)).collect(),
    "foldby user": (bag) => bag.foldby(user, count()).collect(),
    groupby: (bag) => bag.groupby(product).count(),
    frequencies: (bag) => bag.pluck(user).frequencies({ sort: true }).collect(),
    topk: (bag) => bag.topk(10, length).collect(),

    "map, function": (bag) => bag.map((review) => review[rating]).mean(),
    "filter, function": (bag) => bag.filter((review) => review[rating] < 3).count(),
    "derive, function, then foldby": (bag) =>
      bag
        .derive({ low: (review) => review[rating] < 3 })
        .foldby("low", count())
        .collect(),
    mapPartitions: (bag) => bag.mapPartitions((reviews) => [reviews.length]).sum(),
    "fold, function": (bag) => bag.fold(countFold),
    "foldby, function": (bag) => bag.foldby(user, countFold).collect(),
    "topk, function": (bag) => bag.topk(10, (review) => review[votes]).collect(),
    fromSequence: async (bag) =>
      fromSequence(await bag.select(rating, votes).compute()).mean(votes),

    batches: (bag) => drainStream(bag.batches()),
    iteration: (bag) => drainStream(bag),
    collect: (bag) => bag.collect(),
    toDataFrame: (bag) => bag.toDataFrame(),
    "toDataFrame, two columns": (bag) => bag.toDataFrame({ columns: [rating, votes] }),
    "toDataFrame, describe": async (bag) =>
      (await bag.select(rating, helpful, votes).toDataFrame()).describe(),
    toArray: (bag) => bag.toArray([rating, helpful, votes]),
    toCsv: (bag) => drainStream(bag.toCsv()),
    toJsonLines: (bag) => drainStream(bag.toJsonLines()),
    toArrow: (bag) => drainStream(bag.toArrow()),

    report: (bag) => bag.report(),
    phrases: (bag) => bag.phrases(),
    "phrases of 1 to 4 words": (bag) => bag.phrases({ words: [1, 4] }),
    collocations: (bag) => bag.phrases({ by: "collocation" }),
    complaints: (bag) => bag.complaints(),
    topics: (bag) => bag.topics(),
    topicChanges: (bag) => bag.topicChanges({ a: { to: "2011-12-31" }, b: { from: "2012-01-01" } }),
    compare: (bag) => bag.compare(),
    timeline: (bag) => bag.timeline(),
    trends: (bag) => bag.trends(),
    themes: (bag) => bag.themes({ Taste: ["tastes like", "flavor"], Price: ["price"] }),
    ranking: (bag) => bag.ranking(),
    helpfulness: (bag) => bag.helpfulness(),
    duplicates: (bag) => bag.duplicates(),
    withoutDuplicates: (bag) => bag.withoutDuplicates().count(),
    "where, search": where({ search: "stale" }),
    "where, phrase": where({ phrases: ["tastes like"] }),
    "reviews, sorted": (bag) => bag.reviews({ sort: "length", descending: true }),
  };
}

async function measureMilliseconds(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The time to read an input through, with the engine already started. */
export async function timeLoad({ open, preload }, input) {
  await preload();
  const bag = await open(input);
  try {
    return await measureMilliseconds(() => bag.count());
  } finally {
    await bag.close();
  }
}

/** The time of each of the features `names`, on an input that is loaded and tokenised. */
export async function timeFeatures(starfold, input, { fields, names }) {
  const features = listFeatures(starfold, fields);
  const bag = await starfold.open(input);
  try {
    await bag.report();
    const times = {};
    for (const name of names) times[name] = await measureMilliseconds(() => features[name](bag));
    return times;
  } finally {
    await bag.close();
  }
}
