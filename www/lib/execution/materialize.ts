// Sends a host source's records to the engine, as a temporary JSON Lines dataset.
import { StarfoldError } from "../error.ts";
import type { JobRequest, ReadOptions, Requirements, Role } from "../generated/types.ts";
import { encodeJson, encodeJsonLines, setField } from "../json.ts";
import { type Dataset, type EngineOptions, openDataset, runJob } from "../runtime/index.ts";
import { isPlainObject } from "../validation/arguments.ts";
import {
  buildPlan,
  type ComputeOptions,
  getInputSource,
  type HostSource,
  isEngineOnly,
} from "./source.ts";

/** Chunks are large because each one queues behind the jobs that read the source's own input. */
const MIN_CHUNK_CHARS = 250_000;

/** The first records keep all fields, so that the engine can suggest one for a misspelled name. */
const UNPROJECTED_RECORDS = 1000;

export const JSON_LINES: ReadOptions = { format: "jsonl", encoding: "utf-8" };

const RATING_ROLES: Role[] = ["rating", "score", "sentiment"];

const encoder = new TextEncoder();

/**
 * Opens a dataset that reads `source`, repeatedly if its records exceed the memory budget. It has
 * only the fields that `request` reads, which takes a fraction of the time.
 */
export async function materialize(
  source: HostSource,
  request: JobRequest,
  options: ComputeOptions,
): Promise<Dataset> {
  const requirements = await getRequirements(request, source.engine, options);
  const inherited =
    (requirements.roles.length > 0 && (await getInputRoles(source, requirements, options))) ||
    source.roles;
  const { jsonLines } = source;
  const sampleSize = jsonLines ? UNPROJECTED_RECORDS : undefined;
  let peeked = inherited.fields && (await peekFirstBatch(source.batches(options, sampleSize)));
  const fields = peeked && filterPresentFields(inherited.fields, peeked.first);
  if (jsonLines) await peeked?.close();
  const roles = {
    ...source.roles,
    ...(fields?.rating && { scale: inherited.scale }),
    ...(fields?.time && { dayFirst: inherited.dayFirst, yearFirst: inherited.yearFirst }),
    fields,
  };
  function open() {
    if (jsonLines) return jsonLines(options);
    const batches = peeked?.all ?? source.batches(options);
    peeked = undefined;
    return encodeBatches(batches, requirements.fields && new Set(requirements.fields));
  }
  const engine = { ...source.engine, signal: options.signal };
  return openDataset(
    { name: "the records of a function", open },
    { ...roles, ...JSON_LINES },
    engine,
  );
}

/** Reads all of `table` first: it may depend on datasets that the joining job will lock. */
export async function materializeTable(
  table: HostSource,
  engine: EngineOptions,
  options: ComputeOptions,
): Promise<Dataset> {
  const tableOptions = { ...options, onProgress: undefined };
  const chunks: Uint8Array[] = [];
  for await (const chunk of table.jsonLines?.(tableOptions) ??
    encodeBatches(table.batches(tableOptions), null)) {
    chunks.push(chunk);
  }
  async function* open() {
    // A chunk is transferred to the worker, and the table may be read again.
    for (const chunk of chunks) yield chunk.slice();
  }
  return openDataset({ name: "the table of a join", open }, JSON_LINES, {
    ...engine,
    signal: options.signal,
  });
}

async function getRequirements(
  request: JobRequest,
  engine: EngineOptions,
  { signal }: ComputeOptions,
): Promise<Requirements> {
  const [answer] = await runJob(
    [],
    { plan: { concat: [] }, queries: [{ requirements: request }] },
    { signal },
    engine,
  );
  return (answer as { requirements: Requirements }).requirements;
}

/** `batches` as chunks of JSON Lines, with only `fieldNames` unless that is null. */
async function* encodeBatches(batches: AsyncIterable<unknown[]>, fieldNames: Set<string> | null) {
  let [lines, sentCount] = ["", 0];
  for await (const batch of batches) {
    const isProjected = fieldNames && sentCount >= UNPROJECTED_RECORDS;
    lines += encodeJsonLines(
      isProjected ? batch.map((record) => projectRecord(record, fieldNames)) : batch,
    );
    sentCount += batch.length;
    if (lines.length < MIN_CHUNK_CHARS) continue;
    yield encoder.encode(lines);
    lines = "";
  }
  if (lines) yield encoder.encode(lines);
}

function projectRecord(record: unknown, fieldNames: Set<string>): unknown {
  if (!isPlainObject(record) || "toJSON" in record) return record;
  const projected = {};
  for (const name of fieldNames) {
    if (Object.prototype.propertyIsEnumerable.call(record, name))
      setField(projected, name, record[name]);
  }
  return projected;
}

/**
 * The role options of the original inputs, if all files agree. Inference on a filtered subset can be
 * wrong: low ratings out of 10 look like five stars, and days up to 12 look like months.
 */
async function getInputRoles(
  source: HostSource,
  { roles }: Requirements,
  { signal }: ComputeOptions,
): Promise<ReadOptions | undefined> {
  const inputs = getInputSource(source);
  if (!isEngineOnly(inputs)) return undefined;
  const request = { plan: buildPlan(inputs), queries: [{ source: null }] };
  const [answer] = await runJob([...inputs.datasets], request, { signal });
  const files = answer && "source" in answer ? answer.source.files : [];
  const fileOptions = files
    .filter((file) => !file.productsOnly)
    .map(({ options: { fields, scale, dayFirst, yearFirst } }) => ({
      fields,
      scale,
      dayFirst,
      yearFirst,
    }));
  const scales = new Set(fileOptions.flatMap(({ scale }) => (scale ? [encodeJson(scale)] : [])));
  if (scales.size > 1 && roles.some((role) => RATING_ROLES.includes(role))) {
    throw new StarfoldError(
      "invalid-argument",
      "The files have different rating scales, which records lose in a function or in sortBy. " +
        "Use expressions, and sort last.",
    );
  }
  return new Set(fileOptions.map(encodeJson)).size === 1 ? fileOptions[0] : undefined;
}

/** Returns the first non-empty batch, and an iterable of all batches including that one. */
async function peekFirstBatch(batches: AsyncIterable<unknown[]>) {
  const iterator = batches[Symbol.asyncIterator]();
  let next = await iterator.next();
  while (next.value?.length === 0) next = await iterator.next();
  async function* all() {
    try {
      for (; !next.done; next = await iterator.next()) yield next.value;
    } finally {
      await iterator.return?.();
    }
  }
  return { first: (next.value ?? []) as unknown[], all: all(), close: () => iterator.return?.() };
}

/** The roles whose fields still occur in `records`. The others are inferred again. */
function filterPresentFields(
  fields: ReadOptions["fields"],
  records: unknown[],
): ReadOptions["fields"] {
  const isPresent = (path: string) => !path || records.some((record) => hasPath(record, path));
  return Object.fromEntries(Object.entries(fields ?? {}).filter(([, path]) => isPresent(path)));
}

/** Whether a role's path, such as `reviews[].rating`, exists in `value`. */
function hasPath(value: unknown, path: string): boolean {
  const matchesEntry = ([name, part]: [string, unknown]) =>
    name === path ||
    (path.startsWith(`${name}.`) && hasPath(part, path.slice(name.length + 1))) ||
    (path.startsWith(`${name}[].`) &&
      Array.isArray(part) &&
      part.some((item) => hasPath(item, path.slice(name.length + 3))));
  return typeof value === "object" && Object.entries(value ?? {}).some(matchesEntry);
}
