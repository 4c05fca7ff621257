/**
 * Writes table rows as JSON Lines bytes. Most of a table is UTF-8 text: decoding it for
 * `JSON.stringify` and encoding the result would double the time to read the table.
 */

import { isUnsafeInteger } from "../../json.ts";

const QUOTE = 0x22;
const DIGIT_ZERO = 0x30;
const BACKSLASH = 0x5c;
const OUTPUT_CHUNK_BYTES = 1 << 18;
/** The longest escape sequence for one byte: `\u001f`. */
const MAX_ESCAPE_BYTES = 6;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** An undecoded string within a page of the file. */
export class Utf8Slice {
  readonly page: DataView;
  readonly start: number;
  readonly end: number;

  constructor(page: DataView, start: number, length: number) {
    this.page = page;
    this.start = start;
    this.end = start + length;
  }

  /** Called for the keys of a map. */
  toString(): string {
    return decoder.decode(new Uint8Array(this.page.buffer, this.start, this.end - this.start));
  }
}

/** JSON text that is written unchanged, since parsing it would round 64-bit integers. */
export class RawJson {
  readonly text: string;

  private constructor(text: string) {
    this.text = text;
  }

  /** Python's `NaN` and `Infinity` become null. Text that is still invalid becomes a string. */
  static fromBytes(bytes: Uint8Array): RawJson | string {
    const source = decoder.decode(bytes);
    const text = source
      .replace(/("[^"\\]*(?:\\.[^"\\]*)*"?)|NaN|-?Infinity/gs, (_, string) => string ?? "null")
      .trim();
    try {
      JSON.parse(text);
      return new RawJson(text.replace(/[\r\n]/g, " "));
    } catch {
      return source;
    }
  }
}

interface Prefix {
  words: Int32Array;
  length: number;
}

/** Serializes rows into a growable buffer. */
export class JsonWriter {
  /** The JSON before each column's value, in 4-byte words for faster copying. */
  readonly #prefixes: Prefix[];
  #length = 0;
  /** Reading `#out.byteLength` costs as much as writing a short value. */
  #capacity = 1 << 16;
  #out = new DataView(new ArrayBuffer(this.#capacity));

  constructor(columnNames: string[]) {
    this.#prefixes = columnNames.map((name, index) => {
      const json = encoder.encode(`${index > 0 ? "," : ""}${JSON.stringify(name)}:`);
      const padded = new Uint8Array(Math.ceil(json.length / 4) * 4);
      padded.set(json);
      return { words: new Int32Array(padded.buffer), length: json.length };
    });
  }

  /** Yields `rowCount` rows of `columns`, in chunks that are valid until the next is requested. */
  *writeRows(columns: ArrayLike<unknown>[], rowCount: number): Generator<Uint8Array> {
    for (let row = 0; row < rowCount; row++) {
      this.#writeRow(columns, row);
      if (this.#length >= OUTPUT_CHUNK_BYTES || row === rowCount - 1) {
        yield new Uint8Array(this.#out.buffer, 0, this.#length);
        this.#length = 0;
      }
    }
  }

  #writeRow(columns: ArrayLike<unknown>[], row: number): void {
    this.#writeRaw("{");
    for (let column = 0; column < columns.length; column++) {
      this.#writePrefix(this.#prefixes[column] as Prefix);
      this.#writeValue(columns[column]?.[row]);
    }
    this.#writeRaw("}\n");
  }

  #writePrefix({ words, length }: Prefix): void {
    const out = this.#reserve(length + 4);
    for (let i = 0; i < words.length; i++)
      out.setInt32(this.#length + i * 4, words[i] as number, true);
    this.#length += length;
  }

  /** As `JSON.stringify`, but a big integer keeps its digits and a typed array is a list. */
  #writeValue(value: unknown): void {
    if (value instanceof Utf8Slice) this.#writeString(value);
    else if (isUint31(value)) this.#writeUint31(Number(value));
    else if (typeof value === "number" && isUnsafeInteger(value))
      this.#writeRaw(value.toExponential());
    else if (typeof value === "bigint" || Number.isFinite(value)) this.#writeRaw(String(value));
    else if (typeof value !== "object" || !value) this.#writeRaw(JSON.stringify(value) ?? "null");
    else if (value instanceof RawJson) this.#writeRaw(value.text);
    else if (Symbol.iterator in value) this.#writeList(value as Iterable<unknown>);
    else this.#writeObject(value);
  }

  /** Writes the digits directly, which is faster than creating a string. */
  #writeUint31(value: number): void {
    const out = this.#reserve(10);
    let end = this.#length + 1;
    for (let rest = value; rest >= 10; rest = (rest / 10) | 0) end++;
    for (let i = end - 1, rest = value; i >= this.#length; i--, rest = (rest / 10) | 0) {
      out.setUint8(i, DIGIT_ZERO + (rest % 10));
    }
    this.#length = end;
  }

  #writeRaw(json: string): void {
    const out = this.#reserve(json.length * 3);
    for (let i = 0; i < json.length; i++) {
      const unit = json.charCodeAt(i);
      if (unit > 0x7f) {
        const unwritten = new Uint8Array(out.buffer, this.#length);
        this.#length += encoder.encodeInto(json, unwritten).written;
        return;
      }
      out.setUint8(this.#length + i, unit);
    }
    this.#length += json.length;
  }

  #writeList(items: Iterable<unknown>): void {
    let separator = "[";
    for (const item of items) {
      this.#writeRaw(separator);
      this.#writeValue(item);
      separator = ",";
    }
    this.#writeRaw(separator === "[" ? "[]" : "]");
  }

  #writeObject(object: object): void {
    let separator = "{";
    for (const [key, item] of Object.entries(object)) {
      this.#writeRaw(`${separator}${JSON.stringify(key)}:`);
      this.#writeValue(item);
      separator = ",";
    }
    this.#writeRaw(separator === "{" ? "{}" : "}");
  }

  #writeString({ page, start, end }: Utf8Slice): void {
    const out = this.#reserve((end - start) * MAX_ESCAPE_BYTES + 2);
    let to = this.#length;
    out.setUint8(to++, QUOTE);
    for (let from = start; from < end; ) {
      for (; from + 4 <= end; from += 4, to += 4) {
        const word = page.getInt32(from, true);
        if (needsEscape(word)) break;
        out.setInt32(to, word, true);
      }
      if (from === end) break;
      const byte = page.getUint8(from++);
      if (byte >= 0x20 && byte !== QUOTE && byte !== BACKSLASH) out.setUint8(to++, byte);
      else for (const unit of ESCAPES[byte] ?? []) out.setUint8(to++, unit);
    }
    out.setUint8(to++, QUOTE);
    this.#length = to;
  }

  #reserve(bytes: number): DataView {
    if (this.#length + bytes > this.#capacity) {
      this.#capacity = this.#length * 2 + bytes;
      const larger = new Uint8Array(this.#capacity);
      larger.set(new Uint8Array(this.#out.buffer, 0, this.#length));
      this.#out = new DataView(larger.buffer);
    }
    return this.#out;
  }
}

function isUint31(value: unknown): value is number | bigint {
  if (typeof value === "bigint") return value >= 0n && value <= 0x7fffffffn;
  return typeof value === "number" && (value & 0x7fffffff) === value;
}

/** The JSON encoding of each ASCII character within a string. */
const ESCAPES = Array.from({ length: 0x80 }, (_, code) =>
  encoder.encode(JSON.stringify(String.fromCharCode(code)).slice(1, -1)),
);

/** Whether a byte of `word` is a control, a quote or a backslash, whose subtraction borrows. */
function needsEscape(word: number): boolean {
  const borrows =
    (word - 0x20202020) | ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101);
  return (borrows & ~word & 0x80808080) !== 0;
}
