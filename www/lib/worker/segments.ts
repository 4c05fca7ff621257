// Word segmentation for the engine. The loop is here, as a call from WASM for each word costs a
// fifth of the time.

/** Created on first use, since that makes the host load its dictionaries. */
let segmenter: Intl.Segmenter | undefined;

/** The offset of each word in `text`. The engine calls this by its name. */
export function starfoldSegments(text: string): Uint32Array {
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  const starts = [];
  for (const { index } of segmenter.segment(text)) starts.push(index);
  return new Uint32Array(starts);
}
