// Loads inputs into a bag, with the metadata that every view needs.
import {
  type Bag,
  type Computed,
  type EngineOptions,
  first,
  type Label,
  open,
  type Progress,
  type ReadOptions,
  role,
} from "starfold";

/** The argument of `open`, with a display name. */
export interface DatasetInput {
  name: string;
  /** Must be readable more than once: changing a read option opens it again. */
  inputs: Parameters<typeof open>[0];
  isSynthetic?: boolean;
}

/** The result of `bag.source()`. */
export type Source = Computed<ReturnType<Bag["source"]>>;

/** An open bag and its metadata. */
export interface Dataset {
  bag: Bag;
  source: Source;
  hasReviews: boolean;
  /** The distinct ratings, lowest first. */
  ratings: { value: Label; score: number | null; sentiment: number | null }[];
  /** Product names seen so far, by id, for filter chips. */
  productNames: Map<Label, string>;
}

interface LoadOptions {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** Scans `input` once. On failure or cancellation the bag is closed. */
export async function loadDataset(
  input: DatasetInput,
  read: ReadOptions | undefined,
  { signal, onProgress, ...engine }: LoadOptions & EngineOptions,
): Promise<Dataset> {
  const bag = await open(input.inputs, { ...read, ...engine, signal });
  try {
    const dataset = await inspectBag(bag, { signal, onProgress });
    signal?.throwIfAborted();
    return dataset;
  } catch (error) {
    await bag.close();
    throw error;
  }
}

/** Computes the metadata of an open bag. */
export async function inspectBag(bag: Bag, options: LoadOptions): Promise<Dataset> {
  const source = await bag.source().compute(options);
  const { text, rating } = source.fields;
  const ratings = rating ? await listRatings(bag, options.signal) : [];
  return { bag, source, hasReviews: !!(text || rating), ratings, productNames: new Map() };
}

async function listRatings(bag: Bag, signal?: AbortSignal): Promise<Dataset["ratings"]> {
  const groups = await bag
    .perReview()
    .filter(role("score").isNotNull())
    .foldby(role("rating"), { score: first(role("score")), sentiment: first(role("sentiment")) })
    .compute({ signal });
  return groups
    .map(([value, meaning]) => ({ value: value as Label, ...meaning }))
    .sort((a, b) => Number(a.score) - Number(b.score));
}

/** The distinct column names of the files that hold records, in file order. */
export function listColumns({ files }: Source): string[] {
  return [...new Set(files.flatMap((file) => (file.productsOnly ? [] : file.columns)))];
}

/** The name of a single file, else that of the files' common directory, else their number. */
export function getInputName(files: { name: string }[]): string {
  const roots = new Set(files.map(({ name }) => (files.length > 1 ? name.split("/")[0] : name)));
  return roots.size === 1 ? [...roots].join() : `${files.length} files`;
}
