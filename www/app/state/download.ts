import type { Signal } from "@preact/signals";
import { formatError } from "../format/errors.ts";
import type { Notification } from "./notification.ts";

/** A file that is generated when the user asks for it. */
export interface Download {
  name: string;
  createContents(): Promise<BlobPart> | BlobPart;
}

const PROGRESS_DELAY_MS = 300;
/** No event tells when the browser has finished reading an object URL. */
const REVOKE_DELAY_MS = 60_000;

/** A file name that is valid on every file system. */
export function toFileName(title: string, extension: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["starfold"];
  return `${words.join("-").slice(0, 80)}.${extension}`;
}

/** Generates the file and starts its download. Slowness and failure go to `notification`. */
export async function downloadFile(
  { name, createContents }: Download,
  notification: Signal<Notification | undefined>,
): Promise<void> {
  const progress = { text: `Preparing ${name}…` };
  const timer = setTimeout(() => {
    notification.value = progress;
  }, PROGRESS_DELAY_MS);
  try {
    // A generic type keeps browsers from changing the extension.
    const blob = new Blob([await createContents()], { type: "application/octet-stream" });
    const href = URL.createObjectURL(blob);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), REVOKE_DELAY_MS);
    if (notification.value === progress) notification.value = undefined;
  } catch (error) {
    notification.value = { text: `${name} was not saved. ${formatError(error)}` };
  }
  clearTimeout(timer);
}

/** The chunks of `stream`. Unlike `Response.blob()`, it rejects with the stream's own error. */
export async function readStream(stream: ReadableStream<BlobPart>): Promise<Blob> {
  const parts: Blob[] = [];
  await stream.pipeTo(new WritableStream({ write: (chunk) => void parts.push(new Blob([chunk])) }));
  return new Blob(parts);
}
