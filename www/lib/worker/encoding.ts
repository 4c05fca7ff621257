import { analyse } from "chardet";

/** chardet gives UTF-8 this confidence for a sample with no multi-byte character in it. */
const NO_EVIDENCE_CONFIDENCE = 10;

/**
 * The encoding of `sample`. chardet lists UTF-8 only if nearly every sequence is valid, which is
 * stronger evidence than the letter frequencies by which it ranks the other encodings above it.
 */
export function starfoldDetectEncoding(sample: Uint8Array): string | undefined {
  const matches = analyse(sample);
  const utf8 = matches.find(
    ({ name, confidence }) => name === "UTF-8" && confidence > NO_EVIDENCE_CONFIDENCE,
  );
  return (utf8 ?? matches[0])?.name;
}
