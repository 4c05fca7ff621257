/** The start and the end of a match, in UTF-16 code units. */
export type Span = readonly [start: number, end: number];

interface Props {
  text: string;
  /** Sorted and disjoint. */
  matches: readonly Span[];
  /** The part to show; all by default. */
  within?: Span;
}

/** How far past its target length an excerpt may run to end between words. */
const MAX_OVERRUN = 40;

/** Text with its matches marked. Review text only ever becomes text nodes. */
export function Highlight({ text, matches, within: [from, to] = [0, text.length] }: Props) {
  const parts = [];
  let offset = from;
  for (const [start, end] of matches.filter(([start, end]) => start >= from && end <= to)) {
    parts.push(text.slice(offset, start), <mark>{text.slice(start, end)}</mark>);
    offset = end;
  }
  return (
    <>
      {from > 0 && "…"}
      {parts}
      {text.slice(offset, to)}
      {to < text.length && "…"}
    </>
  );
}

/** About `length` characters of `text`, starting at most `maxLead` before `match`. */
export function findExcerptSpan(
  text: string,
  match: Span | undefined,
  maxLead: number,
  length: number,
): Span {
  const [start, end] = match ?? [0, 0];
  const findBoundary = (offset: number, limit: number) => {
    const space = text.indexOf(" ", offset);
    if (space >= 0 && space < limit) return space;
    // Without a space before `limit`, at least keep a surrogate pair together.
    return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset + 1 : offset;
  };
  const from = start <= maxLead ? 0 : findBoundary(start - maxLead, start);
  const minEnd = Math.max(from + length, end);
  const maxEnd = minEnd + MAX_OVERRUN;
  return [
    text[from] === " " ? from + 1 : from,
    maxEnd >= text.length ? text.length : findBoundary(minEnd, maxEnd),
  ];
}
