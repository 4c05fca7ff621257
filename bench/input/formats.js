// Each format turns records into chunks of a file.
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGzip } from "node:zlib";
import { compress, init as startZstd } from "@bokuweb/zstd-wasm";
import { zipSync } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";

function* encodeInBatches(records, formatRecord) {
  let batch = "";
  let index = 0;
  for (const record of records) {
    batch += formatRecord(record, index++);
    if (batch.length < 1 << 20) continue;
    yield Buffer.from(batch);
    batch = "";
  }
  yield Buffer.from(batch);
}

const quoteCell = (value) => (/[",\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);

const csv = (records) =>
  encodeInBatches(records, (record, index) => {
    const header = index === 0 ? `${Object.keys(record)}\n` : "";
    return `${header}${Object.values(record).map(quoteCell)}\n`;
  });

const formatSnap = (review) => `product/productId: ${review.ProductId}
review/userId: ${review.UserId}
review/profileName: ${review.ProfileName}
review/helpfulness: ${review.HelpfulnessNumerator}/${review.HelpfulnessDenominator}
review/score: ${review.Score}.0
review/time: ${review.Time}
review/summary: ${review.Summary}
review/text: ${review.Text}

`;

const createCsvBuffer = (records) => buffer(Readable.from(csv(records)));

function formatSheetRow(values) {
  const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const cells = values.map((value) =>
    typeof value === "number"
      ? `<c><v>${value}</v></c>`
      : `<c t="inlineStr"><is><t>${escaped(value)}</t></is></c>`,
  );
  return `<row>${cells.join("")}</row>`;
}

function* xlsx(records) {
  const rows = [...records];
  const data = [Object.keys(rows[0]), ...rows.map(Object.values)].map(formatSheetRow).join("");
  const namespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const formatRelationship = (kind, target) =>
    `<Relationships><Relationship Id="a" Type="${namespace}/${kind}" Target="${target}"/></Relationships>`;
  const parts = Object.entries({
    "_rels/.rels": formatRelationship("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": formatRelationship("worksheet", "worksheets/sheet1.xml"),
    "xl/workbook.xml": `<workbook xmlns:r="${namespace}"><sheets><sheet name="Reviews" sheetId="1" r:id="a"/></sheets></workbook>`,
    "xl/worksheets/sheet1.xml": `<worksheet><sheetData>${data}</sheetData></worksheet>`,
  });
  yield zipSync(Object.fromEntries(parts.map(([path, xml]) => [path, Buffer.from(xml)])));
}

/** How many of `records` a file holds. Some formats are written in memory, and stay small in practice. */
export function getRecordCount(format, records) {
  return ["zip", "csv.zst", "parquet", "xlsx"].includes(format)
    ? Math.min(records, 100_000)
    : records;
}

/** By file extension. */
export const formats = {
  csv,
  txt: (records) => encodeInBatches(records, formatSnap),
  jsonl: (records) => encodeInBatches(records, (record) => `${JSON.stringify(record)}\n`),
  "csv.gz": (records) => Readable.from(csv(records)).pipe(createGzip()),
  async *"csv.zst"(records) {
    await startZstd();
    yield compress(await createCsvBuffer(records), 3);
  },
  async *zip(records) {
    yield zipSync({ "reviews.csv": await createCsvBuffer(records) });
  },
  *parquet(records) {
    const rows = [...records];
    const column = (name) => ({ name, data: rows.map((row) => row[name]) });
    yield new Uint8Array(parquetWriteBuffer({ columnData: Object.keys(rows[0]).map(column) }));
  },
  xlsx,
};
