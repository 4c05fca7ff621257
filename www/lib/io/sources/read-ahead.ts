/** Reads the next chunk, into `freeBuffer` if there is one. An empty chunk is the end. */
export type ChunkReader = (freeBuffer: ArrayBuffer | undefined) => Promise<Uint8Array<ArrayBuffer>>;

/** Yields chunks from two alternating buffers: one is filled while the other is processed. */
export async function* readAhead(readChunk: ChunkReader): AsyncGenerator<Uint8Array> {
  let freeBuffer: ArrayBuffer | undefined;
  for (let chunk = await readChunk(undefined); chunk.length > 0; ) {
    const next = readChunk(freeBuffer);
    // An error is thrown at the await below, unless the caller has returned by then.
    next.catch(() => {});
    yield chunk;
    freeBuffer = chunk.buffer;
    chunk = await next;
  }
}
