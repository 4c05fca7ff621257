/** Whether `bytes` contain `signature`, a string of one byte per character, at `offset`. */
export function hasSignature(bytes: Uint8Array, signature: string, offset = 0): boolean {
  for (let i = 0; i < signature.length; i++) {
    if (bytes[offset + i] !== signature.charCodeAt(i)) return false;
  }
  return true;
}

export function countLeadingZeros(bytes: Uint8Array): number {
  let count = 0;
  while (count < bytes.length && bytes[count] === 0) count++;
  return count;
}

export function toDataView(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Yields `chunks` without their first `count` bytes. */
export async function* skipBytes(chunks: AsyncIterable<Uint8Array>, count: number) {
  let remaining = count;
  for await (const chunk of chunks) {
    if (chunk.length > remaining) yield chunk.subarray(remaining);
    remaining = Math.max(0, remaining - chunk.length);
  }
}

/** Decodes names and messages. */
export const utf8 = new TextDecoder();
