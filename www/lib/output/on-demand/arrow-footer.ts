// The footer of Arrow's IPC file format, for batches that have already been streamed out.
// The library writes a footer only for a table in memory, so it gets a placeholder table with as
// many batches, and the batches' positions are then overwritten.
import { Column, tableFromColumns, tableToIPC } from "@uwdata/flechette";

/** The position of one record batch in the file. */
export interface Block {
  offset: number;
  metadataLength: number;
  bodyLength: number;
}

/** "ARROW1", padded to 8 bytes. */
export const FILE_MAGIC = [65, 82, 82, 79, 87, 49, 0, 0];
/** The footer's length and the unpadded magic string end the file. */
const TRAILER_BYTES = 4 + 6;
/** A continuation marker and a length start each message. */
const MESSAGE_PREFIX_BYTES = 8;
/** The position of `recordBatches` in the vtable of the `Footer` FlatBuffer. */
const RECORD_BATCHES_SLOT = 10;
const BLOCK_BYTES = 24;

/** The length of the message at the start of `bytes`, without its body. */
export function getMetadataLength(bytes: Uint8Array): number {
  return MESSAGE_PREFIX_BYTES + new DataView(bytes.buffer, bytes.byteOffset).getInt32(4, true);
}

/** `columns` give the schema. Each has one batch. */
export function encodeFooter(columns: [string, Column<unknown>][], blocks: Block[]): Uint8Array {
  const repeat = ({ data, type }: Column<unknown>) =>
    new Column(
      blocks.flatMap(() => data),
      type,
    );
  const placeholder = tableFromColumns(columns.map(([name, column]) => [name, repeat(column)]));
  const file = tableToIPC(placeholder, { format: "file" }) as Uint8Array;
  const footerLength = new DataView(file.buffer, file.byteOffset).getInt32(
    file.length - TRAILER_BYTES,
    true,
  );
  const footer = file.slice(file.length - TRAILER_BYTES - footerLength);

  const view = new DataView(footer.buffer);
  const root = view.getUint32(0, true);
  const vtable = root - view.getInt32(root, true);
  for (const [index, { offset, metadataLength, bodyLength }] of blocks.entries()) {
    const pointer = root + view.getUint16(vtable + RECORD_BATCHES_SLOT, true);
    // A vector starts with its 4-byte length.
    const start = pointer + view.getUint32(pointer, true) + 4 + index * BLOCK_BYTES;
    view.setBigInt64(start, BigInt(offset), true);
    view.setInt32(start + 8, metadataLength, true);
    view.setBigInt64(start + 16, BigInt(bodyLength), true);
  }
  return footer;
}
