/** The unit of verification. */
export const BLOCK_BYTES = 4096;

const FNV_OFFSET_BASIS = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;

/** A checksum for each block of a growing prefix of a resource, to detect that it has changed. */
export class BlockChecksums {
  /** The length of the prefix. */
  length = 0;
  readonly #checksums: number[] = [];

  append(bytes: Uint8Array): void {
    for (let start = 0; start < bytes.length; ) {
      const index = Math.floor(this.length / BLOCK_BYTES);
      const part = bytes.subarray(start, start + BLOCK_BYTES - (this.length % BLOCK_BYTES));
      this.#checksums[index] = computeFnv1a(part, this.#checksums[index]);
      this.length += part.length;
      start += part.length;
    }
  }

  /** Whether the prefix has `bytes` at `offset`. They must be whole blocks, or end with the prefix. */
  matches(offset: number, bytes: Uint8Array): boolean {
    for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
      const checksum = computeFnv1a(bytes.subarray(start, start + BLOCK_BYTES));
      if (checksum !== this.#checksums[(offset + start) / BLOCK_BYTES]) return false;
    }
    return true;
  }
}

/** Web Crypto cannot continue a digest, and a page without HTTPS does not have it. */
function computeFnv1a(bytes: Uint8Array, initial = FNV_OFFSET_BASIS): number {
  let hash = initial;
  for (let i = 0; i < bytes.length; i++) hash = Math.imul(hash ^ (bytes[i] as number), FNV_PRIME);
  return hash;
}
