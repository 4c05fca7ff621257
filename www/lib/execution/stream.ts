// Streams a source's records in batches.
import type { Expr, Notation, Page, PagePart, Paging, Query } from "../generated/types.ts";
import { decodeBatch, decodeInSlices } from "../json.ts";
import { runCancellable } from "../runtime/cancellation.ts";
import type { Progress } from "../runtime/index.ts";
import { TimeSlicer } from "../time-slicer.ts";
import { Connection } from "./connection.ts";
import {
  type ComputeOptions,
  createHostSource,
  type EngineSource,
  type HostSource,
  isHostSource,
  type Source,
  toEngineSource,
} from "./source.ts";

export interface RecordWindow {
  skip: number;
  limit: number;
}

const ALL_RECORDS: RecordWindow = { skip: 0, limit: Infinity };
/** The engine counts a partition's records in 32 bits. */
const MAX_PAGE_RECORDS = 2 ** 31;
const MAX_INCOMPLETE_FRACTION = 0.99;

/** Yields batches that the caller may keep and mutate. The event loop runs between batches. */
export async function* readBatches(
  source: Source,
  options: ComputeOptions,
  { skip, limit } = ALL_RECORDS,
): AsyncGenerator<unknown[]> {
  if (!isHostSource(source)) {
    for await (const [part] of readParts(source, "list", options, { skip, limit })) {
      if (part.count > 0) yield* decodeInSlices(part.batch);
    }
    return;
  }
  const timeSlicer = new TimeSlicer();
  const yieldIfDue = () =>
    runCancellable(options.signal, async () => timeSlicer.isDue() && timeSlicer.yieldNow());
  await yieldIfDue();
  if (limit === 0) return;
  let offset = 0;
  for await (const batch of source.batches(options, skip + limit)) {
    const isInsideWindow = offset >= skip && offset + batch.length <= skip + limit;
    yield isInsideWindow ? batch : batch.slice(Math.max(skip - offset, 0), skip + limit - offset);
    offset += batch.length;
    if (offset >= skip + limit) return;
    await yieldIfDue();
  }
}

/**
 * Batches of records, each with the values of `expr` for them. Pairing the two in the engine would
 * take it several times as long as writing the records does.
 */
export async function* readBatchesWithValues(source: Source, expr: Expr, options: ComputeOptions) {
  for await (const [part, extra] of readParts(source, "list", options, ALL_RECORDS, expr)) {
    if (part.count === 0) continue;
    const values = decodeBatch((extra as PagePart).batch);
    let end = 0;
    for (const records of decodeInSlices(part.batch)) {
      end += records.length;
      yield { records, values: values.slice(end - records.length, end) };
    }
  }
}

/** The records of an engine source, as an input for another plan. */
export function toHostSource(source: EngineSource): HostSource {
  return {
    ...createHostSource(source, (options) => readBatches(source, options)),
    jsonLines: (options) => readSerialized(source, "jsonLines", options),
  };
}

/** The bytes of a file in `notation`. */
export async function* readSerialized(source: Source, notation: Notation, options: ComputeOptions) {
  for await (const [{ batch }] of readParts(source, notation, options)) {
    if (batch.bytes.length > 0) yield batch.bytes;
  }
}

type Pages = [records: Page, extra?: Page];

/**
 * Yields each partition's records serialized in `notation`, with the values of `extra` for the same
 * records. The next page is prefetched while the caller consumes the current one.
 */
export async function* readParts(
  source: Source,
  notation: Notation,
  options: ComputeOptions,
  { skip, limit } = ALL_RECORDS,
  extra?: Expr,
): AsyncGenerator<[records: PagePart, extra?: PagePart]> {
  const controller = new AbortController();
  const signal = combineSignals(controller.signal, options.signal);
  const toQueries = (page: Paging): Query[] =>
    extra ? [{ page }, { after: [[{ map: extra }], { page }] }] : [{ page }];
  const firstPage = { from: { branch: 0, partition: 0 }, skip, limit: null, notation };
  const connection = await Connection.open(
    toEngineSource(source),
    { ...options, signal },
    toQueries(firstPage),
  );
  // Each page is a separate job; their progress is reported to the caller as one sequence.
  let lastProgress: Progress | undefined;
  const onProgress = (progress: Progress) => {
    lastProgress = progress;
  };
  let records = 0;
  const timeSlicer = new TimeSlicer();
  function fetchPage(from: Paging["from"], skip: number): Promise<unknown[]> {
    const remaining = limit - records;
    const page = { from, skip, limit: remaining < MAX_PAGE_RECORDS ? remaining : null, notation };

    const pages = connection.runQueries(toQueries(page), { ...options, signal, onProgress });
    // Prevents an unhandled rejection if the caller stops before the await below.
    pages.catch(() => {});
    return pages;
  }
  try {
    let nextPages: Promise<unknown[]> | undefined = fetchPage(firstPage.from, skip);
    while (nextPages) {
      const [page, extraPage]: Pages = await runCancellable(
        signal,
        () => nextPages as Promise<Pages>,
      );
      for (const { count } of page.parts) records += count;
      nextPages = page.next && records < limit ? fetchPage(page.next, 0) : undefined;
      if (lastProgress)
        options.onProgress?.({
          ...lastProgress,
          records,
          fraction: nextPages ? getFraction(page, lastProgress) : 1,
        });
      for (const [index, part] of page.parts.entries()) {
        // Lets the prefetch request be sent before the caller's work blocks the thread.
        await runCancellable(signal, () => timeSlicer.yieldNow());
        yield [part, extraPage?.parts[index]];
      }
    }
  } finally {
    controller.abort();
    await connection.close();
  }
}

/** A signal that aborts when either argument does. */
export function combineSignals(
  signal: AbortSignal,
  optional: AbortSignal | undefined,
): AbortSignal {
  return optional ? AbortSignal.any([signal, optional]) : signal;
}

function getFraction(page: Page, { bytes, totalBytes }: Progress): number | undefined {
  const fraction = page.share ?? (totalBytes && bytes / totalBytes);
  return fraction && Math.min(fraction, MAX_INCOMPLETE_FRACTION);
}
