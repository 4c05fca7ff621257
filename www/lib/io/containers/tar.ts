import { countLeadingZeros, hasSignature, toDataView, utf8 } from "../bytes.ts";
import { Cursor } from "../cursor.ts";
import { createMemberEntry } from "../entry.ts";
import { CorruptInputError, skippedFileProblem } from "../errors.ts";
import type { Container } from "./container.ts";

const BLOCK_BYTES = 512;
const CHECKSUM = { start: 148, end: 156 };
const MAX_EXTENSION_BYTES = 1 << 20;

/** The attributes that a PAX or GNU extension sets for the next member. */
interface Overrides {
  path?: string;
  size?: string;
}

/** tar, in its V7, ustar, GNU and PAX dialects. */
export const tar: Container = {
  matches: startsWithHeader,

  async *open(archive, { limiter }) {
    const { bytes } = archive;
    let overrides: Overrides = {};
    for (;;) {
      const header = await bytes.read(BLOCK_BYTES, "the archive");
      if (countLeadingZeros(header) === BLOCK_BYTES) {
        // The end marker is two zero blocks. After a single one, the next header is checked.
        const hasEndMarker = (await skipZeroBlocks(bytes)) > 0;
        const next = await bytes.peek(BLOCK_BYTES);
        if (next.length === 0) return;
        if (!hasEndMarker || startsWithHeader(next)) continue;
        await bytes.drain();
        yield skippedFileProblem(
          `${archive.name}/(trailing bytes)`,
          "after the end of the archive",
        );
        return;
      }
      if (!startsWithHeader(header))
        throw CorruptInputError.corrupt("a member's header is not valid");
      limiter.addMember();
      const type = String.fromCharCode(header[156] || 0x30);
      const path = (overrides.path ?? parsePath(header)).replace(/^\.\//, "");
      const size = Number(overrides.size ?? parseNumber(header.subarray(124, 136)));
      if (!Number.isSafeInteger(size) || size < 0)
        throw CorruptInputError.corrupt(`${path} has no valid size`);
      overrides = {};

      if (type === "x" || type === "L") {
        if (size > MAX_EXTENSION_BYTES)
          throw CorruptInputError.corrupt("a member's header is too long");
        const body = await bytes.read(size, "a header");
        overrides = type === "L" ? { path: parseString(body) } : parsePaxRecords(body);
      } else {
        const body = new Cursor(bytes.take(size, "its data"));
        if (type === "0" || type === "7") yield createMemberEntry(archive, path, body);
        else if (!"5gK".includes(type))
          yield skippedFileProblem(`${archive.name}/${path}`, "a link or a special file");
        await body.drain();
      }
      await bytes.read((BLOCK_BYTES - (size % BLOCK_BYTES)) % BLOCK_BYTES, "the archive");
    }
  },
};

/**
 * Consumes whole blocks of zeros, and returns their length. Reading continues past the end marker
 * because `cat` joins archives that way, and an enclosing gzip has its checksum at the very end.
 */
async function skipZeroBlocks(bytes: Cursor): Promise<number> {
  for (let total = 0; ; ) {
    const buffered = await bytes.peek(BLOCK_BYTES);
    const zeroCount = countLeadingZeros(buffered);
    const isFinalPadding = zeroCount === buffered.length && zeroCount < BLOCK_BYTES;
    const length = isFinalPadding ? zeroCount : zeroCount - (zeroCount % BLOCK_BYTES);
    if (length === 0) return total;
    bytes.advance(length);
    total += length;
  }
}

/** The V7 dialect has no signature, so a header is identified by its checksum. */
function startsWithHeader(bytes: Uint8Array): boolean {
  if (bytes.length < BLOCK_BYTES) return false;
  const block = bytes.subarray(0, BLOCK_BYTES);
  const sum = block.reduce(
    (sum, byte, i) => sum + (i >= CHECKSUM.start && i < CHECKSUM.end ? 0x20 : byte),
    0,
  );
  return block.includes(0) && sum === parseNumber(block.subarray(CHECKSUM.start, CHECKSUM.end));
}

function parsePath(header: Uint8Array): string {
  const prefix = hasSignature(header, "ustar\0", 257) ? parseString(header.subarray(345, 500)) : "";
  return (prefix && `${prefix}/`) + parseString(header.subarray(0, 100));
}

/** Octal digits or, from 8 GiB on, a flag and a big-endian integer. */
function parseNumber(field: Uint8Array): number {
  if (field[0] === 0x80) return Number(toDataView(field).getBigUint64(field.length - 8));
  return Number.parseInt(parseString(field) || "0", 8);
}

function parseString(field: Uint8Array): string {
  return utf8.decode(field).split("\0", 1)[0] ?? "";
}

function parsePaxRecords(body: Uint8Array): Overrides {
  const records = utf8.decode(body).matchAll(/^\d+ (path|size)=(.*)$/gm);
  return Object.fromEntries(Array.from(records, ([, key, value]) => [key, value]));
}
