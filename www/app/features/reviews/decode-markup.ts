import type { Span } from "../../components/highlight.tsx";

const LINE_BREAK = /<br ?\/?>|(?:\\r)?\\n/gi;
const ENTITY = /&#?\w{1,10};/g;

/**
 * Decodes the line breaks and HTML entities that sites leave in their exports, and maps `spans` to
 * the decoded text. Other markup is unchanged.
 */
export function decodeMarkup(stored: string | null | undefined, spans: readonly Span[]) {
  const source = stored ?? "";
  let [text, offset] = ["", 0];
  const decodeUpTo = (end: number) => {
    text += source.slice(offset, end).replace(LINE_BREAK, "\n").replace(ENTITY, decodeEntity);
    offset = end;
    return text.length;
  };
  const matches = spans.map(([start, end]): Span => [decodeUpTo(start), decodeUpTo(end)]);
  decodeUpTo(source.length);
  return { text, matches };
}

/** The parser gets one entity, and no other review text. */
const decodeEntity = (entity: string) =>
  new DOMParser().parseFromString(`<body>${entity}`, "text/html").body.textContent;
