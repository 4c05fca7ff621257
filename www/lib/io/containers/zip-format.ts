// The records of a zip archive, as PKWARE's APPNOTE defines them.
import { hasSignature, toDataView, utf8 } from "../bytes.ts";

export const LOCAL_HEADER = "PK\x03\x04";
export const DATA_DESCRIPTOR = "PK\x07\x08";
export const END_OF_DIRECTORY = "PK\x05\x06";
/** The length of a local header without its name and extra fields. */
export const FIXED_HEADER_BYTES = 30;
/** The length of a data descriptor up to the end of a 32-bit compressed size. */
export const DESCRIPTOR_PREFIX_BYTES = 12;

const DIRECTORY_SIGNATURES = ["PK\x01\x02", END_OF_DIRECTORY, "PK\x06\x06"];
const FLAGS = { encrypted: 1, hasDescriptor: 1 << 3, utf8: 1 << 11 };
const EXTRA_FIELDS = { zip64: 1, unicodePath: 0x7075 };
/** The upper half of code page 437, the default encoding of names, which `TextDecoder` lacks. */
const CP437 =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";

export interface LocalHeader {
  path: string;
  method: number;
  isEncrypted: boolean;
  isZip64: boolean;
  /** Absent if they follow the data, in a data descriptor. */
  sizeAndCrc: { compressedSize: number; crc: number } | undefined;
}

/** The length of the marker that precedes the first member of an archive made for spanning. */
export function getSpanningMarkerLength(head: Uint8Array): number {
  return hasSignature(head, DATA_DESCRIPTOR) || hasSignature(head, "PK00") ? 4 : 0;
}

export function isCentralDirectory(bytes: Uint8Array, offset = 0): boolean {
  return DIRECTORY_SIGNATURES.some((signature) => hasSignature(bytes, signature, offset));
}

/** The full length of the local header whose fixed part starts `bytes`. */
export function getHeaderLength(bytes: Uint8Array): number {
  const view = toDataView(bytes);
  return FIXED_HEADER_BYTES + view.getUint16(26, true) + view.getUint16(28, true);
}

/** Parses `bytes`, which are exactly one local header. */
export function parseLocalHeader(bytes: Uint8Array): LocalHeader {
  const view = toDataView(bytes);
  const flags = view.getUint16(6, true);
  const nameEnd = FIXED_HEADER_BYTES + view.getUint16(26, true);
  const extraFields = bytes.subarray(nameEnd);
  const zip64 = findExtraField(extraFields, EXTRA_FIELDS.zip64);
  const size64 = zip64 && zip64.length >= 16 ? toDataView(zip64).getBigUint64(8, true) : undefined;
  const size32 = view.getUint32(18, true);
  const compressedSize = size32 === 0xffffffff ? Number(size64 ?? size32) : size32;
  // A version byte and the CRC-32 of the legacy name precede the UTF-8 name.
  const unicodePath = findExtraField(extraFields, EXTRA_FIELDS.unicodePath)?.subarray(5);
  return {
    path: unicodePath?.length
      ? decodePath(unicodePath, true)
      : decodePath(bytes.subarray(FIXED_HEADER_BYTES, nameEnd), Boolean(flags & FLAGS.utf8)),
    method: view.getUint16(8, true),
    isEncrypted: Boolean(flags & FLAGS.encrypted),
    isZip64: size64 !== undefined,
    sizeAndCrc:
      flags & FLAGS.hasDescriptor ? undefined : { compressedSize, crc: view.getUint32(14, true) },
  };
}

/**
 * The offset of the first data descriptor in `bytes` that states the length of the data before it,
 * or -1. `precedingBytes` of the data come before `bytes`.
 */
export function findDescriptor(bytes: Uint8Array, precedingBytes: number): number {
  const last = bytes.length - DESCRIPTOR_PREFIX_BYTES;
  for (let i = bytes.indexOf(0x50); i >= 0 && i <= last; i = bytes.indexOf(0x50, i + 1)) {
    if (!hasSignature(bytes, DATA_DESCRIPTOR, i)) continue;
    if (toDataView(bytes).getUint32(i + 8, true) === (precedingBytes + i) >>> 0) return i;
  }
  return -1;
}

/** The length of the two sizes that start `bytes`, which is the rest of a data descriptor. */
export function getDescriptorSizesLength(bytes: Uint8Array, isZip64: boolean): number {
  // Java and Go write 64-bit sizes past 4 GiB without a zip64 field in the header.
  const isNextRecord = hasSignature(bytes, LOCAL_HEADER, 8) || isCentralDirectory(bytes, 8);
  return !isZip64 && isNextRecord ? 8 : 16;
}

/** Yields the paths of the members whose headers are within `prefix`, the start of an archive. */
export function* listLeadingPaths(prefix: Uint8Array): Generator<string> {
  let bytes = prefix.subarray(getSpanningMarkerLength(prefix));
  while (bytes.length >= FIXED_HEADER_BYTES && hasSignature(bytes, LOCAL_HEADER)) {
    const headerLength = getHeaderLength(bytes);
    if (bytes.length < headerLength) return;
    const { path, sizeAndCrc, isZip64 } = parseLocalHeader(bytes.subarray(0, headerLength));
    yield path;
    bytes = bytes.subarray(headerLength);
    const dataLength = sizeAndCrc?.compressedSize ?? findDescriptor(bytes, 0);
    if (dataLength < 0) return;
    bytes = bytes.subarray(sizeAndCrc ? dataLength : dataLength + 8);
    if (!sizeAndCrc) bytes = bytes.subarray(getDescriptorSizesLength(bytes, isZip64));
  }
}

function findExtraField(fields: Uint8Array, id: number): Uint8Array | undefined {
  const view = toDataView(fields);
  for (let offset = 0; offset + 4 <= fields.length; ) {
    const end = offset + 4 + view.getUint16(offset + 2, true);
    if (view.getUint16(offset, true) === id) return fields.subarray(offset + 4, end);
    offset = end;
  }
  return undefined;
}

/** Decodes a member's path, with slashes as separators. */
function decodePath(bytes: Uint8Array, isDeclaredUtf8: boolean): string {
  const path = utf8.decode(bytes);
  // macOS and Linux write UTF-8 without setting the flag.
  if (isDeclaredUtf8 || !path.includes("\ufffd")) return path.replaceAll("\\", "/");
  const characters = Array.from(bytes, (byte) => CP437[byte - 0x80] ?? String.fromCharCode(byte));
  // In Shift JIS, GBK and Big5, the second byte of a character can have the value of a backslash.
  return characters.join("").replace(/(?<=^|[ -~])\\/g, "/");
}
