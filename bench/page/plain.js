// What a developer would write by hand in a worker. Each function counts reviews by rating.
import { parquetReadObjects } from "/node_modules/hyparquet/src/index.js";
import { inferSchema, initParser } from "../node_modules/udsv/dist/uDSV.mjs";

const incrementCount = (counts, key) => counts.set(key, (counts.get(key) ?? 0) + 1);

async function forEachLine(stream, visit) {
  let remainder = "";
  for await (const text of stream.pipeThrough(new TextDecoderStream())) {
    const lines = (remainder + text).split("\n");
    remainder = lines.pop();
    for (const line of lines) visit(line);
  }
  if (remainder) visit(remainder);
}

async function countCsv(stream, rating) {
  const counts = new Map();
  let parser;
  let column;
  for await (const text of stream.pipeThrough(new TextDecoderStream())) {
    parser ??= initParser(inferSchema(text, { encl: '"' }));
    column ??= parser.schema.cols.findIndex(({ name }) => name === rating);
    parser.chunk(text, parser.stringArrs, (row) => void incrementCount(counts, row[column]));
  }
  parser.end();
  return counts;
}

const functions = {
  csv: (file, rating) => countCsv(file.stream(), rating),
  gzip: (file, rating) =>
    countCsv(file.stream().pipeThrough(new DecompressionStream("gzip")), rating),

  async jsonl(file, rating) {
    const counts = new Map();
    await forEachLine(file.stream(), (line) => incrementCount(counts, JSON.parse(line)[rating]));
    return counts;
  },

  async parquet(file, rating) {
    const counts = new Map();
    const slice = (start, end) => file.slice(start, end).arrayBuffer();
    const rows = await parquetReadObjects({
      file: { byteLength: file.size, slice },
      columns: [rating],
    });
    for (const row of rows) incrementCount(counts, row[rating]);
    return counts;
  },

  async snap(file, rating) {
    const counts = new Map();
    await forEachLine(file.stream(), (line) => {
      if (line.startsWith(rating)) incrementCount(counts, line.slice(rating.length + 1));
    });
    return counts;
  },

  /** Only the long reviews, as the `functions` suite's pipeline has it. */
  async longReviews(file, { rating, text }) {
    const counts = new Map();
    await forEachLine(file.stream(), (line) => {
      const review = JSON.parse(line);
      if (review[text].length > 200) incrementCount(counts, review[rating]);
    });
    return counts;
  },
};

self.onmessage = async ({ data: { name, file, argument } }) => {
  const start = performance.now();
  const counts = await functions[name](file, argument).catch(reportError);
  const ratings = [...counts].map(([value, count]) => ({ value: Number(value), count }));
  postMessage({ ms: performance.now() - start, value: ratings.sort((a, b) => a.value - b.value) });
};
