import type { InputDescriptor } from "../types.ts";
import { createBlobSource } from "./blob.ts";
import { type Listing, listPath } from "./file-system.ts";
import { createStreamSource } from "./stream.ts";

export type { Listing };

/** Lists the files of `inputs`, in order. */
export function listSources(inputs: readonly InputDescriptor[]): Listing {
  // A page receives a directory as its files, whose names all start with the directory's name.
  const root = /^[^/]*\//.exec(inputs[0]?.name ?? "")?.[0] ?? "";
  const rootLength = inputs.every(({ name }) => name.startsWith(root)) ? root.length : 0;
  const listings = inputs.map((input): Listing => {
    if (input.kind === "path") return listPath(input.name, input.path);
    const source =
      input.kind === "blob"
        ? createBlobSource(input.name, input.name.slice(rootLength), input.blob)
        : createStreamSource(input);
    return { sources: [source], skippedNames: [] };
  });
  return {
    sources: listings.flatMap(({ sources }) => sources),
    skippedNames: listings.flatMap(({ skippedNames }) => skippedNames),
  };
}
