// chdb-wasm: ClickHouse's threaded build.
import { AsyncChdb, selectBundle } from "../node_modules/chdb-wasm/dist/index.js";
import { columns, identifier, literals } from "./sql.js";

export async function start(threads) {
  const { moduleUrl, wasmUrl } = selectBundle({ baseUrl: "/bench/node_modules/chdb-wasm/dist" });
  const database = await AsyncChdb.create({ moduleUrl, wasmUrl });
  const connection = await database.connect();
  async function query(sql) {
    const lines = (await connection.query(sql, "JSONEachRow")).text().split("\n");
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }
  await query(`SET max_threads = ${threads}, output_format_json_quote_64bit_integers = 0`);

  async function load(file, fields) {
    await database.putFile("/reviews.csv", new Uint8Array(await file.arrayBuffer()));
    const types = {
      rating: "Float64",
      helpful: "UInt32",
      votes: "UInt32",
      user: "String",
      text: "String",
    };
    const structure = Object.entries(types).map(
      ([role, type]) => `${identifier(fields[role])} ${type}`,
    );
    await query(`CREATE TABLE reviews ENGINE = Memory AS SELECT ${columns(fields)}
      FROM file('/reviews.csv', CSVWithNames, ${literals([structure.join()])})`);
  }

  return { query, load, dialect };
}

const dialect = {
  length: "lengthUTF8",
  quartiles: (of) => `quantilesExactInclusive(0.25, 0.5, 0.75)(${of})`,
  first: (count) => `(SELECT * FROM reviews LIMIT ${count})`,

  // `tokens` beats `splitByNonAlpha` and a regular expression, but only splits at ASCII.
  pairs(source, stopwords, form) {
    const words = `SELECT stars, arrayFilter(word -> word NOT IN (${literals(stopwords)}),
      tokens(lower(body))) AS words FROM ${source}`;
    return form === "hashed"
      ? `SELECT stars, arrayJoin(arrayDistinct(arrayMap((a, b) -> cityHash64(a, b),
          arrayPopBack(words), arrayPopFront(words)))) AS pair FROM (${words})`
      : `SELECT cityHash64(a, b) AS pair, concat(a, ' ', b) AS phrase FROM (${words})
          ARRAY JOIN arrayPopBack(words) AS a, arrayPopFront(words) AS b`;
  },
};
