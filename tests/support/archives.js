// Writes archives in each of the forms that real tools produce.
import { constants, crc32, deflateRawSync } from "node:zlib";

/** Little-endian integers, each given as `[bytes, value]`. */
function encodeIntegers(...fields) {
  return Buffer.concat(
    fields.map(([bytes, value]) =>
      Buffer.from(new BigUint64Array([BigInt(value)]).buffer, 0, bytes),
    ),
  );
}

/**
 * A zip of `{ path: contents }`. With `descriptor`, sizes follow the data, as when a zip is written
 * to a pipe: "signed", "bare" without the optional signature, or "wide" with undeclared 64-bit sizes.
 */
export function createZip(files, options = {}) {
  const { method = 8, descriptor, zip64 = false, encrypted = false } = options;
  const { nameEncoding = "utf8", extraField = Buffer.alloc(0) } = options;
  const members = [];
  const directory = [];
  let offset = 0;
  for (const [path, contents] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path, nameEncoding), Buffer.from(contents)];
    // Without matches, deflate and deflate64 are the same.
    const strategy = method === 9 ? constants.Z_HUFFMAN_ONLY : constants.Z_DEFAULT_STRATEGY;
    const compressed = method === 0 ? data : deflateRawSync(data, { strategy });
    const sizes = (width) =>
      encodeIntegers([4, crc32(data)], [width, compressed.length], [width, data.length]);
    const common = encodeIntegers(
      [2, 45],
      [2, (descriptor ? 8 : 0) | encrypted],
      [2, method],
      [4, 0],
    );
    const extra = zip64
      ? encodeIntegers([2, 1], [2, 16], [8, data.length], [8, compressed.length])
      : extraField;
    const known = zip64 ? encodeIntegers([4, crc32(data)], [8, 2n ** 64n - 1n]) : sizes(4);
    const member = [Buffer.from("PK\x03\x04"), common, descriptor ? Buffer.alloc(12) : known];
    member.push(encodeIntegers([2, name.length], [2, extra.length]), name, extra, compressed);
    if (descriptor && descriptor !== "bare") member.push(Buffer.from("PK\x07\x08"));
    if (descriptor) member.push(sizes(zip64 || descriptor === "wide" ? 8 : 4));

    const location = encodeIntegers([2, name.length], [8, 0], [4, 0], [4, offset]);
    directory.push(
      Buffer.concat([Buffer.from("PK\x01\x02\x2d\0"), common, sizes(4), location, name]),
    );
    members.push(Buffer.concat(member));
    offset += members.at(-1).length;
  }
  const count = [2, members.length];
  const end = encodeIntegers(
    [4, 0],
    count,
    count,
    [4, Buffer.concat(directory).length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...members, ...directory, Buffer.from("PK\x05\x06"), end]);
}

/** One member of a tar. `type` is "0" for a file, "5" a directory, "2" a link, "x" or "L" an extension. */
export function createTarMember(path, contents = "", type = "0") {
  const data = Buffer.from(contents);
  const header = Buffer.alloc(512);
  header.write(path, 0, 100);
  header.write(data.length.toString(8).padStart(11, "0"), 124);
  header.write(`        ${type}`, 148);
  header.write("ustar\x0000", 257);
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  header.write(`${checksum.toString(8).padStart(6, "0")}\0`, 148);
  return Buffer.concat([header, data, Buffer.alloc(-data.length & 511)]);
}

/** A tar of `{ path: contents }`, after any `rawMembers`. */
export function createTar(files, ...rawMembers) {
  const members = Object.entries(files).map(([path, contents]) => createTarMember(path, contents));
  return Buffer.concat([...rawMembers, ...members, Buffer.alloc(1024)]);
}

/** A Zstandard frame of one uncompressed block, for up to 128 KiB. */
export function createZstdFrame(contents, windowLog = 17) {
  const data = Buffer.from(contents);
  const header = encodeIntegers(
    [4, 0xfd2fb528],
    [1, 0],
    [1, (windowLog - 10) << 3],
    [3, (data.length << 3) | 1],
  );
  return Buffer.concat([header, data]);
}
