import { StarfoldError } from "../../error.ts";
import { hasSignature, toDataView } from "../bytes.ts";
import { Cursor } from "../cursor.ts";
import { decompressStream, getMaxOverread } from "../decompress.ts";
import type { Codec } from "../decompressor.ts";
import { createMemberEntry, type ReadContext } from "../entry.ts";
import { CorruptInputError } from "../errors.ts";
import type { Container } from "./container.ts";
import {
  DATA_DESCRIPTOR,
  DESCRIPTOR_PREFIX_BYTES,
  END_OF_DIRECTORY,
  FIXED_HEADER_BYTES,
  findDescriptor,
  getDescriptorSizesLength,
  getHeaderLength,
  getSpanningMarkerLength,
  isCentralDirectory,
  LOCAL_HEADER,
  type LocalHeader,
  parseLocalHeader,
} from "./zip-format.ts";

const CODECS: Record<number, Codec> = { 0: "stored", 8: "deflate", 9: "deflate64" };

interface Member extends LocalHeader {
  name: string;
  codec: Codec;
}

/**
 * zip, read sequentially by its local headers. Zip libraries start from the central directory at
 * the end, which is not available in a download, a nested archive or a truncated one.
 */
export const zip: Container = {
  matches: (head) =>
    hasSignature(head, LOCAL_HEADER, getSpanningMarkerLength(head)) ||
    hasSignature(head, END_OF_DIRECTORY),

  async *open(archive, context) {
    const { bytes } = archive;
    bytes.advance(getSpanningMarkerLength(await bytes.peek(4)));
    while (!isCentralDirectory(await bytes.peek(4))) {
      context.limiter.addMember();
      const member = await readMember(archive.name, bytes);
      const { path, sizeAndCrc } = member;
      const data = sizeAndCrc && new Cursor(bytes.take(sizeAndCrc.compressedSize, "its data"));
      const body = new Cursor(decodeMember(member, data ?? bytes, context));
      if (!path.endsWith("/")) yield createMemberEntry(archive, path, body);
      // If its size is known, a skipped or corrupt member need not be decoded to find the next.
      await (data ?? body).drain();
      await body.close();
    }
  },
};

async function readMember(archiveName: string, bytes: Cursor): Promise<Member> {
  const fixed = await bytes.peek(FIXED_HEADER_BYTES);
  if (fixed.length < FIXED_HEADER_BYTES) throw bytes.getEndError("the archive");
  if (!hasSignature(fixed, LOCAL_HEADER))
    throw CorruptInputError.corrupt("a member's header is not valid");
  const header = parseLocalHeader(await bytes.read(getHeaderLength(fixed), "a header"));
  const name = `${archiveName}/${header.path}`;
  if (header.isEncrypted) {
    const message = `${name} is protected by a password. Extract the archive first.`;
    throw new StarfoldError("encrypted-input", message);
  }
  const codec = CODECS[header.method];
  if (!codec) {
    const message = `${name} is compressed by zip method ${header.method}, which is not supported. Extract the archive first.`;
    throw new StarfoldError("unsupported-format", message);
  }
  return { ...header, name, codec };
}

async function* decodeMember(member: Member, bytes: Cursor, context: ReadContext) {
  const { name, codec, sizeAndCrc } = member;
  if (sizeAndCrc?.compressedSize === 0) return;
  const data = codec === "stored" && !sizeAndCrc ? new Cursor(readUpToDescriptor(bytes)) : bytes;
  const crc = yield* decompressStream(name, data, codec, context);
  const expectedCrc = sizeAndCrc?.crc ?? (await readDescriptor(bytes, member, crc));
  if (crc !== expectedCrc) throw CorruptInputError.corrupt("its checksum does not match");
}

/** Yields stored data of unknown size, which ends at the first descriptor that states its size. */
async function* readUpToDescriptor(bytes: Cursor): AsyncGenerator<Uint8Array> {
  for (let size = 0, end = -1; end < 0; ) {
    const buffered = await bytes.peek(DESCRIPTOR_PREFIX_BYTES);
    if (buffered.length < DESCRIPTOR_PREFIX_BYTES) throw bytes.getEndError("its data");
    end = findDescriptor(buffered, size);
    const data = buffered.subarray(0, end < 0 ? 1 - DESCRIPTOR_PREFIX_BYTES : end);
    bytes.advance(data.length);
    size += data.length;
    yield data;
  }
}

/** Consumes the data descriptor after a member whose data has `actualCrc`, and returns its CRC. */
async function readDescriptor(bytes: Cursor, member: Member, actualCrc: number): Promise<number> {
  // The decoder may have left the end of the data unconsumed. The signature is optional.
  const maxOffset = getMaxOverread(member.codec);
  const buffered = await bytes.peek(maxOffset + 4);
  if (buffered.length < maxOffset + 4) throw bytes.getEndError("the archive");
  const offsets = Array.from({ length: maxOffset + 1 }, (_, offset) => offset);
  const signatureOffset = offsets.find((i) => hasSignature(buffered, DATA_DESCRIPTOR, i));
  const crcOffset = offsets.findLast((i) => toDataView(buffered).getUint32(i, true) === actualCrc);
  bytes.advance(signatureOffset === undefined ? (crcOffset ?? 0) : signatureOffset + 4);

  const crc = toDataView(await bytes.read(4, "the archive")).getUint32(0, true);
  await bytes.read(getDescriptorSizesLength(await bytes.peek(12), member.isZip64), "the archive");
  return crc;
}
