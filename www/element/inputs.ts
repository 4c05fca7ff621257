// Converts the argument of `open` into an input that the app can read more than once.
import { type DatasetInput, getInputName } from "../app/state/dataset.ts";
import { type Inputs, StarfoldError } from "../lib/index.ts";

/** Buffers streams and responses, and names the input. */
export async function toDatasetInput(inputs: Inputs, name?: string): Promise<DatasetInput> {
  const isList =
    typeof inputs === "object" && !ArrayBuffer.isView(inputs) && Symbol.iterator in Object(inputs);
  const items: unknown[] = isList ? [...(inputs as Iterable<unknown>)] : [inputs];
  const buffered = items.some(isSingleUse) ? await Promise.all(items.map(bufferInput)) : items;
  const names = buffered.flatMap((item) => getItemName(item) ?? []).map((name) => ({ name }));
  return {
    name: name ?? (names.length > 0 ? getInputName(names) : "Reviews"),
    inputs: (isList ? buffered : buffered[0]) as Inputs,
  };
}

const isSingleUse = (item: unknown) =>
  item instanceof Response ||
  item instanceof ReadableStream ||
  Symbol.asyncIterator in Object(item);

async function bufferInput(item: unknown): Promise<unknown> {
  if (!isSingleUse(item)) return item;
  if (!(item instanceof Response)) {
    const blob =
      item instanceof ReadableStream
        ? await new Response(item).blob()
        : new Blob(await Array.fromAsync(item as AsyncIterable<BlobPart>));
    return new File([blob], "Reviews");
  }
  const name = getItemName(item.url) ?? "Reviews";
  if (!item.ok) throw new StarfoldError("fetch-failed", `${name}: HTTP status ${item.status}.`);
  return new File([await item.blob()], name);
}

/** A URL gives only its last path segment, because the rest can hold credentials. */
function getItemName(item: unknown): string | undefined {
  if (item instanceof File) return item.name;
  if (typeof item !== "string" && !(item instanceof URL)) return undefined;
  const url = URL.canParse(item, document.baseURI) ? new URL(item, document.baseURI) : undefined;
  return (item && url?.protocol.startsWith("http") && url.pathname.split("/").at(-1)) || undefined;
}
