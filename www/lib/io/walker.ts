import { StarfoldError } from "../error.ts";
import { findContainer, HEAD_BYTES } from "./containers/index.ts";
import {
  DOCUMENTS_HEADER,
  type Document,
  DocumentQueue,
  getParentPath,
  peekDocument,
  toBytes,
  toCsvRow,
} from "./documents.ts";
import type { Entry, ReadContext } from "./entry.ts";
import {
  CorruptInputError,
  emptyInputError,
  limitExceededError,
  skippedFileProblem,
} from "./errors.ts";
import { classifyByContent, classifyByPath } from "./file-filter.ts";
import { MAX_NESTING_DEPTH } from "./limits.ts";
import type { MemberWriter } from "./member-writer.ts";
import { getDirectoryLabel, getPartitionFields, LABEL_FIELD } from "./path-fields.ts";
import type { InputEvent } from "./types.ts";

type Events = AsyncGenerator<InputEvent | Uint8Array>;

/** One pass over a dataset: opens containers recursively, and writes the text files in them. */
export class Walker {
  readonly #writer: MemberWriter;
  readonly #documents: DocumentQueue | undefined;
  /** The latest member that was started for documents, and `memberCount` while it is current. */
  #documentsMember: { name: string; memberCount: number } | undefined;
  /** A corrupt member also stops each container around it, but is reported once. */
  readonly #reportedErrors = new WeakSet<CorruptInputError>();

  constructor(writer: MemberWriter, { detectsDocuments }: { detectsDocuments: boolean }) {
    this.#writer = writer;
    this.#documents = detectsDocuments ? new DocumentQueue() : undefined;
  }

  /** Whether a new walker could continue from here, given only the number of members so far. */
  get isStateless(): boolean {
    return this.#documents?.isUnused ?? true;
  }

  /** Yields the events of `entry`, up to the first corrupt byte. */
  async *visit(entry: Entry, context: ReadContext, depth = 0): Events {
    const initialMemberCount = this.#writer.memberCount;
    try {
      yield* this.#open(entry, context, depth);
    } catch (error) {
      if (!(error instanceof CorruptInputError)) throw error;
      if (this.#reportedErrors.has(error)) return;
      this.#reportedErrors.add(error);
      const { name: file, hasSiblings } = entry;
      const message = `${file} ${error.message}.`;
      const isEmpty = this.#writer.memberCount === initialMemberCount && this.isStateless;
      if (isEmpty && !hasSiblings) throw new StarfoldError(error.code, message);
      yield* this.#writer.report({
        kind: "problem",
        code: error.code,
        message,
        file,
        partial: true,
      });
    }
  }

  /** Yields `entry` as a member. Its bytes start at `offset` in the file. */
  async *writeMember(entry: Entry, offset = 0): Events {
    const { name, hasSiblings, conversion } = entry;
    const label = getDirectoryLabel(entry);
    const fields = getPartitionFields(entry);
    if (label) fields.push([LABEL_FIELD, label]);
    entry.onPassThrough?.();
    yield* this.#writer.startMember({ name, several: hasSiblings, fields, ...conversion }, offset);
    if (this.#writer.isSkipping) return;
    for await (const chunk of entry.bytes.readToEnd()) yield* this.#writer.write(chunk);
  }

  /** Yields the files that were held back, and the end of the dataset. */
  async *finish(): Events {
    for (const { name, label, content } of this.#documents?.pending ?? []) {
      yield* this.#writer.startMember({ name, several: true, fields: [[LABEL_FIELD, label]] });
      yield* this.#writer.write(toBytes(content));
    }
    yield { kind: "end" };
  }

  async *#open(entry: Entry, context: ReadContext, depth: number): Events {
    const { name, bytes, hasSiblings, conversion } = entry;
    const pathClass = hasSiblings && !conversion && classifyByPath(entry.relativePath);
    if (pathClass) return yield* this.#skip(name, pathClass);

    // Also for a conversion: if it fails before its first byte, no member must start.
    const head = (await bytes.peek(HEAD_BYTES)).slice(0, HEAD_BYTES);
    if (conversion) return yield* this.writeMember(entry);
    const container = await findContainer(head, bytes);
    if (!container) return yield* this.#openText(entry, head);

    if (depth === MAX_NESTING_DEPTH) {
      throw limitExceededError(name, `is nested more than ${depth} archives deep`);
    }
    let isEmpty = true;
    for await (const item of container.open(entry, context)) {
      isEmpty = false;
      yield* "kind" in item ? this.#writer.report(item) : this.visit(item, context, depth + 1);
    }
    if (isEmpty && !hasSiblings) throw emptyInputError(name);
    if (isEmpty) yield* this.#skip(name, "empty");
  }

  async *#openText(entry: Entry, head: Uint8Array): Events {
    const contentClass = entry.hasSiblings && classifyByContent(head);
    if (contentClass) return yield* this.#skip(entry.name, contentClass);
    const document = this.#documents && (await peekDocument(entry));
    if (!document) return yield* this.writeMember(entry);
    for (const review of this.#documents?.add(document) ?? []) yield* this.#writeDocument(review);
    // Throws if the file was truncated or fails its checksum.
    await entry.bytes.drain();
  }

  /** Consecutive documents whose directories have the same parent share one member. */
  *#writeDocument(document: Document): Generator<InputEvent | Uint8Array> {
    const name = getParentPath(getParentPath(document.name)) || ".";
    const latest = this.#documentsMember;
    if (latest?.name !== name || latest.memberCount !== this.#writer.memberCount) {
      yield* this.#writer.startMember({ name, several: true, container: "text files" });
      yield* this.#writer.write(toBytes(DOCUMENTS_HEADER));
      this.#documentsMember = { name, memberCount: this.#writer.memberCount };
    }
    yield* this.#writer.write(toBytes(toCsvRow(document)));
  }

  #skip(name: string, description: string): Generator<InputEvent> {
    return this.#writer.report(skippedFileProblem(name, description));
  }
}
