import type { InputEvent } from "../generated/types.ts";

export type { InputEvent };

/** A problem with a file as a whole. */
export type ProblemEvent = Extract<InputEvent, { kind: "problem" }>;

/** One input of a dataset, as the coordinator worker sees it. */
export type InputDescriptor =
  | { kind: "blob"; name: string; blob: Blob }
  /** A file or a directory, in Node. */
  | { kind: "path"; name: string; path: string }
  | StreamDescriptor;

/** An input that is read sequentially. */
export interface StreamDescriptor {
  kind: "stream";
  name: string;
  /** May be set as late as the first chunk. */
  size?: number | undefined;
  /** Yields the bytes from `offset` on. */
  open(offset: number): AsyncIterable<Uint8Array>;
}

/** A position in a dataset: the index of a member file, and a byte offset within it. */
export interface InputPosition {
  member: number;
  offset: number;
}

/** Loads the decoders, which are downloaded only when an input needs them. */
export interface AssetLoader {
  loadAsset(name: string): Promise<Uint8Array>;
  loadScript(name: string): Promise<unknown>;
}

/** Random access to a file's bytes. */
export interface Seekable {
  size: number;
  slice(start: number, end: number): Promise<ArrayBuffer>;
}

/** A file that was passed as an input, or that is in a directory that was. */
export interface FileSource {
  name: string;
  /** The part of `name` below the directory that was passed, separated by slashes. */
  relativePath: string;
  readonly size: number | undefined;
  /** Yields the bytes from `offset` on. A chunk is valid until the next is requested. */
  read(offset: number): AsyncIterable<Uint8Array>;
  /** Absent for a sequential source. */
  slice?: Seekable["slice"];
}
