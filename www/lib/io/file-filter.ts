// Recognises the files in a directory or an archive that hold no records.
import { hasSignature, utf8 } from "./bytes.ts";

const HIDDEN_NAMES =
  /^(\.(?!\.?$)|~\$|(__MACOSX|__pycache__|\$RECYCLE\.BIN|Thumbs\.db|desktop\.ini)$)/i;
/** What Hadoop, Spark, Dask, Delta Lake, Hugging Face and Kaggle write next to a dataset's files. */
const METADATA_NAMES =
  /^(_(SUCCESS|temporary|delta_log|(common_|spark_)?metadata|(committed|started)_\w+)|(dataset[_-](infos?|dict|metadata)|datapackage)\.json)$/;
const DOCUMENTATION_NAMES =
  /^(read[ _-]?me[\w -]*|licen[cs]e(-\w+)?|copying|notice|changelog|citation|(sha\d+|md5)sums?)(\.(txt|rst|cff))?$/i;
const SOURCE_EXTENSIONS = /\.(md|markdown|ipynb|py|r|sh|js|ya?ml|toml|md5|sha\d+)$/i;
const MARKUP = /^\s*(<(!doctype|html|\?xml|svg)\b|\{\\rtf)/i;
const IMAGE_SIGNATURES = ["\x89PNG", "\xff\xd8\xff", "GIF87a", "GIF89a"];

/** Whether a file or directory named `name` belongs to the operating system or to a tool. */
export function isSystemName(name: string): boolean {
  return HIDDEN_NAMES.test(name) || METADATA_NAMES.test(name);
}

/** A description of the file at `relativePath`, if the path shows that it holds no records. */
export function classifyByPath(relativePath: string): string | undefined {
  const components = relativePath.split("/");
  if (components.some((name) => HIDDEN_NAMES.test(name))) return "a hidden file";
  if (components.some((name) => METADATA_NAMES.test(name))) return "dataset metadata";
  const name = components.at(-1) ?? "";
  const isDocumentation = DOCUMENTATION_NAMES.test(name) || SOURCE_EXTENSIONS.test(name);
  return isDocumentation ? "documentation or code" : undefined;
}

/** A description of the file that starts with `head`, if that shows that it holds no records. */
export function classifyByContent(head: Uint8Array): string | undefined {
  if (head.length === 0) return "empty";
  if (IMAGE_SIGNATURES.some((signature) => hasSignature(head, signature))) return "an image";
  if (hasSignature(head, "%PDF-")) return "a PDF document";
  if (hasUtf16Bom(head)) return undefined;
  // A review may contain a control character, but binary formats contain many.
  if (head.filter((byte) => byte < 9).length > head.length / 64 + 1) return "a binary file";
  return MARKUP.test(utf8.decode(head)) ? "a web page or a document" : undefined;
}

export function hasUtf16Bom(head: Uint8Array): boolean {
  return hasSignature(head, "\xff\xfe") || hasSignature(head, "\xfe\xff");
}
