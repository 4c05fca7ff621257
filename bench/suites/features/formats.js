import { formats, getRecordCount } from "../../input/formats.js";
import { getReviewFile } from "../../input/index.js";

/** The name of the feature of reading each format. */
export const READS = Object.keys(formats).map((format) => `read ${format}`);

/** What `time(path)` gives for the format of the feature `name`, scaled to `records` reviews. */
export async function timeRead(name, records, time) {
  const format = name.replace("read ", "");
  const written = getRecordCount(format, records);
  return ((await time(await getReviewFile(written, format))) * records) / written;
}
