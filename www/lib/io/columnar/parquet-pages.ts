// hyparquet ignores page checksums, and can loop forever on a corrupt page header.
import type { AsyncBuffer, ColumnMetaData, RowGroup } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import type { Decompressor } from "../decompressor.ts";

type PageHeader = ReturnType<typeof parquetHeader>;

/** Wraps `file` so that a read throws if it contains a corrupt page of `group`. */
export function withPageVerification(
  file: AsyncBuffer,
  group: RowGroup,
  decompressor: Decompressor,
): AsyncBuffer {
  async function slice(start: number, end?: number): Promise<ArrayBuffer> {
    const bytes = await file.slice(start, end);
    for (const { meta_data: column } of group.columns) {
      if (!column) continue;
      const offset = Number(column.dictionary_page_offset || column.data_page_offset) - start;
      const length = Number(column.total_compressed_size);
      if (offset >= 0 && offset + length <= bytes.byteLength)
        verifyPages(column, new DataView(bytes, offset, length), decompressor);
    }
    return bytes;
  }
  return { byteLength: file.byteLength, slice };
}

function verifyPages(column: ColumnMetaData, view: DataView, decompressor: Decompressor): void {
  const createError = (predicate: string) =>
    new Error(`a page of ${column.path_in_schema.join(".")} ${predicate}`);
  const reader = { view, offset: 0 };
  for (let remaining = Number(column.num_values); remaining > 0; ) {
    const header = parquetHeader(reader);
    remaining -= (header.data_page_header ?? header.data_page_header_v2)?.num_values ?? 0;
    if (remaining < 0 || !getCounts(header).every((count) => Number.isInteger(count) && count >= 0))
      throw createError("has a header that is not valid");
    const { crc, compressed_page_size: length } = header;
    const page = new Uint8Array(view.buffer, view.byteOffset + reader.offset, length);
    if (crc !== undefined && decompressor.computeCrc32(page) !== crc >>> 0)
      throw createError("fails its checksum");
    reader.offset += length;
  }
}

function getCounts(header: PageHeader): number[] {
  const { data_page_header: v1, data_page_header_v2: v2, dictionary_page_header } = header;
  const page = v1 ?? v2 ?? dictionary_page_header;
  const levels = v2 && [
    v2.num_nulls,
    v2.definition_levels_byte_length,
    v2.repetition_levels_byte_length,
  ];
  const sizes = [header.compressed_page_size, header.uncompressed_page_size];
  return [...sizes, ...(page ? [page.num_values] : []), ...(levels ?? [])];
}
