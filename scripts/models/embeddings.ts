// Static embeddings: reading and quantizing.
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const DIMENSIONS = 256;

/** The step of the 4-bit uniform quantizer with the least error for a standard normal variable. */
const QUANTIZER_STEP = 0.335;

/** A vector for each lower-case token, most frequent first. A space marks the start of a word. */
export type Embeddings = Map<string, Float32Array>;

/** A component is `rowScale * columnScale * (code - 7.5)`, with two codes in a byte. */
export interface QuantizedEmbeddings {
  columnScales: Float32Array;
  rowScales: Float32Array;
  codes: Uint8Array;
}

/** Reads the alphabetic tokens of a Model2Vec model with a WordPiece or Unigram tokenizer. */
export function readEmbeddings(directory: string): Embeddings {
  const { model } = JSON.parse(readFileSync(join(directory, "tokenizer.json"), "utf8"));
  const tokens: string[] =
    model.type === "WordPiece"
      ? Object.entries<number>(model.vocab)
          .sort((a, b) => a[1] - b[1])
          .map(([token]) => (token.startsWith("##") ? token.slice(2) : ` ${token}`))
      : model.vocab.map(([token]: [string]) => token.replace("▁", " "));
  // The file holds one tensor, after a length-prefixed header that is padded to 8 bytes.
  const file = readFileSync(join(directory, "model.safetensors"));
  const matrixOffset = file.byteOffset + 8 + file.readUInt32LE(0);
  const embeddings: Embeddings = new Map();
  tokens.forEach((token, row) => {
    const lowerCase = token.toLowerCase();
    if (!/^ ?[\p{L}\p{M}]+$/u.test(token) || embeddings.has(lowerCase)) return;
    const offset = matrixOffset + 4 * DIMENSIONS * row;
    embeddings.set(lowerCase, new Float32Array(file.buffer, offset, DIMENSIONS));
  });
  return embeddings;
}

/** The vectors of `tokens`, each with the mean of their directions subtracted at its own length. */
export function centerVectors(embeddings: Embeddings, tokens: string[]): Embeddings {
  const rows = [...new Set(tokens)].map((token) => {
    const vector = embeddings.get(token) as Float32Array;
    return { token, vector, norm: Math.sqrt(computeDot(vector, vector)) || 1 };
  });
  const mean = new Float64Array(DIMENSIONS);
  for (const { vector, norm } of rows) addScaled(mean, vector, 1 / (norm * rows.length));
  return new Map(
    rows.map(({ token, vector, norm }) => [token, addScaled(vector.slice(), mean, -norm)]),
  );
}

/** Adds `factor` times `vector` to `sum`, and returns `sum`. */
export function addScaled<Sum extends Float32Array | Float64Array>(
  sum: Sum,
  vector: ArrayLike<number>,
  factor: number,
): Sum {
  for (let index = 0; index < sum.length; index++) {
    sum[index] = (sum[index] as number) + factor * (vector[index] as number);
  }
  return sum;
}

/** Quantizes to 4 bits. Columns are scaled first, since their variances differ twentyfold. */
export function quantizeVectors(vectors: Float32Array[]): QuantizedEmbeddings {
  const squares = new Float64Array(DIMENSIONS);
  for (const vector of vectors) {
    for (let column = 0; column < DIMENSIONS; column++) {
      squares[column] = (squares[column] as number) + (vector[column] as number) ** 2;
    }
  }
  const columnScales = Float32Array.from(squares, (sum) => Math.sqrt(sum / vectors.length));
  const rowScales = new Float32Array(vectors.length);
  const codes = new Uint8Array((vectors.length * DIMENSIONS) / 2);
  vectors.forEach((vector, row) => {
    const scaled = vector.map((value, column) => value / (columnScales[column] as number));
    const step = QUANTIZER_STEP * Math.sqrt(computeDot(scaled, scaled) / DIMENSIONS);
    const encode = (column: number) =>
      Math.max(0, Math.min(15, Math.floor((scaled[column] as number) / step + 8)));
    rowScales[row] = step;
    for (let byte = 0; byte < DIMENSIONS / 2; byte++) {
      // The order in which the engine unpacks 32 bytes into 8 lanes.
      const column = 64 * (byte >> 5) + 16 * (byte & 3) + ((byte >> 2) & 7);
      codes[(row * DIMENSIONS) / 2 + byte] = encode(column) | (encode(column + 8) << 4);
    }
  });
  return { columnScales, rowScales, codes };
}

export function computeDot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] as number) * (b[index] as number);
  return sum;
}
