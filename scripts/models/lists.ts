// The word lists of one language. `data/README.md` describes their format.
import { readFileSync } from "node:fs";

export const DATA_DIRECTORY = "scripts/models/data";

/** One line of a list file. */
export interface Entry {
  key: string;
  terms: string[];
}

export interface WordLists {
  aspects: Entry[];
  lexicon: Entry[];
}

export function readWordLists(language: string): WordLists {
  const read = (name: string) =>
    parseEntries(readFileSync(`${DATA_DIRECTORY}/${language}/${name}.txt`, "utf8"));
  return { aspects: read("aspects"), lexicon: read("lexicon") };
}

function parseEntries(text: string): Entry[] {
  const lines = text.replace(/\r?\n +/g, " ").split(/\r?\n/);
  return lines.filter(Boolean).map((line) => {
    const [key = "", list] = line.split(":");
    if (list === undefined) throw new Error(`The line "${line}" has no colon`);
    return {
      key,
      terms: list
        .split(",")
        .map((term) => term.trim())
        .filter(Boolean),
    };
  });
}

export function formatEntries(entries: Entry[]): string {
  return entries.map(({ key, terms }) => `${key}:${terms.join(",")}`).join("\n");
}

/** The English catalogue with the `translated` terms, and the English ones that `isKept`. */
export function mergeAspects(
  english: Entry[],
  translated: Entry[],
  isKept: (term: string) => boolean,
): Entry[] {
  const termsByPath = new Map(listPaths(translated));
  const merged = listPaths(english).map(([path, terms], index) => {
    const translatedTerms = termsByPath.get(path) ?? [];
    termsByPath.delete(path);
    const { key } = english[index] as Entry;
    return { key, terms: [...new Set([...translatedTerms, ...terms.filter(isKept)])] };
  });
  if (termsByPath.size > 0) throw new Error(`Unknown aspects: ${[...termsByPath.keys()]}`);
  return merged;
}

/** Each entry's domain and id, with its terms. */
function listPaths(aspects: Entry[]): [string, string[]][] {
  let domain = "";
  return aspects.map(({ key, terms }) => {
    const [id = ""] = key.split(" | ");
    if (id.startsWith("[")) domain = id;
    return [domain + id, terms];
  });
}
