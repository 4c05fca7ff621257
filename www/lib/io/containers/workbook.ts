import { StarfoldError } from "../../error.ts";
import { yieldToEventLoop } from "../../time-slicer.ts";
import { hasSignature, utf8 } from "../bytes.ts";
import { Cursor } from "../cursor.ts";
import {
  createDecodedEntry,
  createMemberEntry,
  type Entry,
  type ReadContext,
  readWholeEntry,
} from "../entry.ts";
import { CorruptInputError, skippedFileProblem } from "../errors.ts";
import { instantiateModule } from "../wasm.ts";
import type { Container } from "./container.ts";
import { skipUnsupported } from "./unsupported.ts";
import { listLeadingPaths } from "./zip-format.ts";

/** The members that only an Office Open XML or OpenDocument file has. */
const OFFICE_PART =
  /^(\[Content_Types\]\.xml|mimetype|META-INF\/manifest\.xml|(_rels|docProps|xl|word|ppt)\/(.*\.(xml|rels|bin)|media\/.+))$/;
/** A document's members can be in any order, so all headers in this many bytes are checked. */
const SEARCHED_BYTES = 1 << 20;
const COMPOUND_FILE_SIGNATURE = "\xd0\xcf\x11\xe0";

/** In the order of their numbers in modules/sheets, which documents them. */
const EVENT_KINDS = [
  "busy",
  "uncompressed-size",
  "format",
  "hidden-sheet",
  "sheet",
  "only-sheet",
  "csv",
  "sheet-end",
  "done",
  "encrypted",
  "no-workbook",
  "corrupt",
] as const;

interface ConversionEvent {
  kind: (typeof EVENT_KINDS)[number] | undefined;
  payload: Uint8Array;
}

interface SheetsExports {
  memory: WebAssembly.Memory;
  allocate(length: number): number;
  open(file: number, length: number): number;
  next(converter: number): number;
  payload(converter: number): number;
  payload_length(converter: number): number;
}

/** Excel and OpenDocument workbooks. Each visible sheet with a value in it becomes a CSV file. */
export const workbook: Container = {
  async matches(head, bytes) {
    if (!hasSignature(head, "PK")) return hasSignature(head, COMPOUND_FILE_SIGNATURE);
    const prefix = (await bytes.peek(SEARCHED_BYTES)).subarray(0, SEARCHED_BYTES);
    for (const path of listLeadingPaths(prefix)) if (OFFICE_PART.test(path)) return true;
    return false;
  },

  async *open(entry, context) {
    const nextEvent = await startConversion(entry, context);
    async function* readSheet(): AsyncGenerator<Uint8Array> {
      for (let event = nextEvent(); event.kind === "csv"; event = nextEvent()) {
        context.limiter.addDecompressed(event.payload.length);
        yield event.payload;
      }
    }

    let container = "";
    for (let event = nextEvent(); event.kind !== "done"; event = nextEvent()) {
      const text = utf8.decode(event.payload);
      switch (event.kind) {
        case "busy":
          await yieldToEventLoop();
          break;
        case "uncompressed-size":
          context.limiter.checkCapacity(Number(text));
          break;
        case "format":
          container = text;
          break;
        case "hidden-sheet":
          yield skippedFileProblem(`${entry.name}/${text}`, "a hidden sheet");
          break;
        case "sheet":
        case "only-sheet": {
          const bytes = new Cursor(readSheet());
          const sheet =
            event.kind === "sheet"
              ? createMemberEntry(entry, text, bytes)
              : createDecodedEntry(entry, bytes);
          yield { ...sheet, conversion: { format: "csv", container } };
          await bytes.drain();
          break;
        }
        case "encrypted":
          throw new StarfoldError(
            "encrypted-input",
            `${entry.name} is protected by a password. Save a copy without one.`,
          );
        case "no-workbook":
          yield skipUnsupported(entry, "an office document, but no spreadsheet");
          return;
        default:
          throw CorruptInputError.corrupt(text);
      }
    }
  },
};

/** Starts converting `entry`, and returns a function that runs the conversion to its next event. */
async function startConversion(entry: Entry, { assets }: ReadContext) {
  const file = new Uint8Array(await readWholeEntry(entry));
  const wasm = await instantiateModule<SheetsExports>("sheets.wasm", assets);
  const viewMemory = (address: number, length: number) =>
    new Uint8Array(wasm.memory.buffer, address >>> 0, length);
  const address = wasm.allocate(file.length);
  viewMemory(address, file.length).set(file);
  const converter = wasm.open(address, file.length);
  return (): ConversionEvent => {
    try {
      const kind = EVENT_KINDS[wasm.next(converter)];
      return { kind, payload: viewMemory(wasm.payload(converter), wasm.payload_length(converter)) };
    } catch {
      throw new CorruptInputError("corrupt-input", "is damaged, or too large to convert");
    }
  };
}
