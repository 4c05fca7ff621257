// Datasets with one review per text file, in directories named for their labels.
import type { Entry } from "./entry.ts";
import { hasUtf16Bom } from "./file-filter.ts";
import { getDirectoryLabel, LABEL_FIELD } from "./path-fields.ts";

/** A longer file is read as one review per line. The longest IMDb review has 14 KB. */
const MAX_DOCUMENT_BYTES = 64 << 10;
const MAX_PENDING_DOCUMENTS = 64;
/** How a table, JSON or key-value text starts. */
const STRUCTURED_TEXT = /^(\{"|\[\{|\w+\/\w+: |[^\n]*\t[^\n]*\n[^\n]*\t)/;
const UTF8_BOM = /^\xef\xbb\xbf/;

/** A short text file in a label directory. */
export interface Document {
  name: string;
  label: string;
  /** One character per byte, since the engine detects the encoding. */
  content: string;
}

/** The header of the CSV file that {@link toCsvRow} continues. */
export const DOCUMENTS_HEADER = `${LABEL_FIELD},text\n`;

/** Returns `entry` as a document if it may be one. Its bytes are not consumed. */
export async function peekDocument(entry: Entry): Promise<Document | undefined> {
  const label = getDirectoryLabel(entry);
  if (label === undefined) return undefined;
  const bytes = await entry.bytes.peek(MAX_DOCUMENT_BYTES + 1);
  if (bytes.length > MAX_DOCUMENT_BYTES || hasUtf16Bom(bytes)) return undefined;
  const content = String.fromCharCode.apply(null, bytes as unknown as number[]);
  return STRUCTURED_TEXT.test(content) ? undefined : { name: entry.name, label, content };
}

export function toCsvRow({ label, content }: Document): string {
  const text = content.replace(UTF8_BOM, "").replace(/[\r\n]+$/, "");
  return `${label},"${text.replaceAll('"', '""')}"\n`;
}

/** The inverse of the decoding in {@link Document.content}. */
export function toBytes(content: string): Uint8Array {
  const bytes = new Uint8Array(content.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = content.charCodeAt(i);
  return bytes;
}

/**
 * Holds documents back until the layout is known. One file per directory, such as `pos/all.txt`,
 * has a review on each line. A second file in a directory shows that each file is one review.
 */
export class DocumentQueue {
  /** The documents whose layout is still unknown. */
  readonly pending: Document[] = [];
  #isOnePerFile = false;

  /** Whether no document has been added. */
  get isUnused(): boolean {
    return this.pending.length === 0 && !this.#isOnePerFile;
  }

  /** Adds `document`, and returns the documents that are now known to be one review each. */
  add(document: Document): Document[] {
    const directory = getParentPath(document.name);
    this.#isOnePerFile ||=
      this.pending.length === MAX_PENDING_DOCUMENTS ||
      this.pending.some(({ name }) => getParentPath(name) === directory);
    this.pending.push(document);
    return this.#isOnePerFile ? this.pending.splice(0) : [];
  }
}

/** `path` without its last component. */
export function getParentPath(path: string): string {
  return path.replace(/[/\\]?[^/\\]*$/, "");
}
