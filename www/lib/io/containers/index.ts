import type { Cursor } from "../cursor.ts";
import { arrow, parquet } from "./columnar.ts";
import { gzip, zstd } from "./compressed.ts";
import type { Container } from "./container.ts";
import { tar } from "./tar.ts";
import { unsupported } from "./unsupported.ts";
import { workbook } from "./workbook.ts";
import { zip } from "./zip.ts";

/** The length of `head`, for a file that is at least as long. */
export const HEAD_BYTES = 512;

/** In order of precedence: a workbook is also a zip. */
const CONTAINERS = [gzip, zstd, workbook, zip, parquet, arrow, tar, unsupported];

/** The container type of the file `bytes`, which starts with `head`, if it has one. */
export async function findContainer(
  head: Uint8Array,
  bytes: Cursor,
): Promise<Container | undefined> {
  for (const container of CONTAINERS) if (await container.matches(head, bytes)) return container;
  return undefined;
}
