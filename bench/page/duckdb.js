// DuckDB-Wasm: its threaded build.
import { AsyncDuckDB, VoidLogger } from "../node_modules/.cache/duckdb.js";
import { columns, literals } from "./sql.js";

const dist = `${location.origin}/bench/node_modules/@duckdb/duckdb-wasm/dist`;

export async function start(threads) {
  const worker = new Worker(`${dist}/duckdb-browser-coi.worker.js`);
  const database = new AsyncDuckDB(new VoidLogger(), worker);
  await database.instantiate(
    `${dist}/duckdb-coi.wasm`,
    `${dist}/duckdb-browser-coi.pthread.worker.js`,
  );
  await database.open({ maximumThreads: threads, query: { castBigIntToDouble: true } });
  const connection = await database.connect();
  const query = async (sql) => JSON.parse(JSON.stringify((await connection.query(sql)).toArray()));

  async function load(file, fields) {
    await database.registerFileBuffer("reviews.csv", new Uint8Array(await file.arrayBuffer()));
    await query(`CREATE TABLE reviews AS SELECT ${columns(fields)}
      FROM read_csv('reviews.csv', header = true, delim = ',', quote = '"', escape = '"')`);
    await database.dropFile("reviews.csv");
  }

  return { query, load, dialect };
}

const PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~\t\r\n‘’“”–—…";

const dialect = {
  length: "length",
  quartiles: (of) => `quantile_cont(${of}, [0.25, 0.5, 0.75])`,
  first: (count) => `reviews WHERE rowid < ${count}`,

  // A streaming window over one row per word beats list functions and a partitioned window, and
  // `translate` beats a regular expression.
  pairs(source, stopwords, form) {
    const spaced = `translate(lower(body), ${literals([PUNCTUATION, " ".repeat(PUNCTUATION.length)])})`;
    const words = `SELECT id, stars, word, hash(word) AS code
      FROM (SELECT rowid::INTEGER AS id, stars::FLOAT AS stars, unnest(string_split(${spaced}, ' ')) AS word FROM ${source})
      WHERE word NOT IN (SELECT unnest([${literals(["", ...stopwords])}]))`;
    const phrase = form === "text" ? ", lag(word) OVER () || ' ' || word AS phrase" : "";
    return `SELECT DISTINCT * FROM (SELECT id, stars,
        CASE WHEN lag(id) OVER () = id THEN hash(lag(code) OVER () >> 1, code) END AS pair ${phrase}
      FROM (${words})) WHERE pair IS NOT NULL`;
  },
};
