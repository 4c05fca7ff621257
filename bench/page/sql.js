// The SQL that the two databases have in common.

export const identifier = (name) => `"${name.replaceAll('"', '""')}"`;

export const literals = (texts) => texts.map((text) => `'${text.replaceAll("'", "''")}'`).join();

/** A file's fields under the names that the queries use. */
export function columns({ rating, helpful, votes, user, text }) {
  const names = { stars: rating, up: helpful, voters: votes, author: user, body: text };
  return Object.entries(names).map(([alias, name]) => `${identifier(name)} AS ${alias}`);
}

/** The report's ratings and statistics. */
export async function statistics({ query, dialect }) {
  const measures = { rating: "stars", helpfulness: "ratio", length: "size" };
  const aggregates = Object.entries(measures).map(
    ([name, of]) => `count(${of}) AS ${name}_count, avg(${of}) AS ${name}_mean,
      stddev_samp(${of}) AS ${name}_std, min(${of}) AS ${name}_min, max(${of}) AS ${name}_max,
      ${dialect.quartiles(of)} AS ${name}_quartiles`,
  );
  const [row] = await query(`SELECT ${aggregates},
      avg(size) FILTER (WHERE coalesce(ratio, 0) > 0.75) AS helpful,
      avg(size) FILTER (WHERE coalesce(ratio, 0) <= 0.75) AS other
    FROM (SELECT stars, CASE WHEN voters > 0 AND up <= voters THEN up / voters END AS ratio,
      ${dialect.length}(body) AS size FROM reviews)`);
  function getSummary(name) {
    const [count, mean, std, min, max, quartiles] = "count mean std min max quartiles"
      .split(" ")
      .map((statistic) => row[`${name}_${statistic}`]);
    return {
      count,
      mean,
      std,
      min,
      max,
      "25%": quartiles[0],
      "50%": quartiles[1],
      "75%": quartiles[2],
    };
  }
  return {
    ratings: await query(
      "SELECT stars AS value, count(*) AS count FROM reviews GROUP BY 1 ORDER BY 1",
    ),
    describe: Object.fromEntries(Object.keys(measures).map((name) => [name, getSummary(name)])),
    meanLength: { helpful: row.helpful, other: row.other },
  };
}

/**
 * The top 20 pairs of each of `lists`, a name and a condition, among the reviews `where`. Both
 * databases count 64-bit hashes much faster than text, so only the top phrases are converted to text.
 */
export async function phrases(database, { stopwords, where = "true", lists = { all: "true" } }) {
  const { query, dialect } = database;
  const pairs = dialect.pairs(`reviews WHERE ${where}`, stopwords, "hashed");
  const counts = Object.entries(lists).map(
    ([name, test]) => `count(*) FILTER (WHERE ${test}) AS n_${name}`,
  );
  await query(`CREATE TEMPORARY TABLE counts AS
    SELECT pair, ${counts} FROM (${pairs}) GROUP BY pair HAVING count(*) > 1`);
  const rankings = {};
  for (const name of Object.keys(lists)) {
    rankings[name] =
      await query(`SELECT CAST(pair AS VARCHAR) AS hash, n_${name} AS reviews FROM counts
      WHERE reviews > 0 ORDER BY reviews DESC LIMIT 20`);
  }
  await query("DROP TABLE counts");

  const hashes = new Set(Object.values(rankings).flatMap((top) => top.map(({ hash }) => hash)));
  const textsByHash = await findPhraseTexts(database, [...hashes], stopwords);
  const toRows = (top) =>
    top.map(({ hash, reviews }) => ({ phrase: textsByHash.get(hash), reviews }));
  return Object.fromEntries(Object.entries(rankings).map(([name, top]) => [name, toRows(top)]));
}

/** The commonest pairs occur within the first few reviews. */
async function findPhraseTexts({ query, dialect }, hashes, stopwords) {
  let found = [];
  for (let sample = 1000; found.length < hashes.length && sample < 2 ** 32; sample *= 4) {
    const pairs = dialect.pairs(dialect.first(sample), stopwords, "text");
    found = await query(`SELECT DISTINCT CAST(pair AS VARCHAR) AS hash, phrase FROM (${pairs})
      WHERE hash IN (${literals(hashes)})`);
  }
  return new Map(found.map(({ hash, phrase }) => [hash, phrase]));
}

/** The ten largest groups among the reviews with more than `votes`. */
export function foldby({ query }, key, votes = 0) {
  return query(`SELECT ${key} AS key, count(*) AS n, avg(up) AS mean FROM reviews WHERE voters > ${votes}
    GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10`);
}
