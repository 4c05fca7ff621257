import { asStarfoldError, getErrorMessage } from "../error.ts";

/** One end of the connection between two threads. */
export interface Port {
  post(message: unknown, transfer: ArrayBuffer[]): void;
  listen(receive: (message: unknown) => void): void;
}

type Methods<T> = { [Name in keyof T]: (...parameters: never[]) => unknown };

type Message =
  | { id?: number; method: string; parameters: unknown[] }
  | { id: number; value: unknown }
  | { id: number; error: { message: string } };

/**
 * Remote procedure calls between two threads, in both directions. A `StarfoldError` keeps its class
 * and fields. Byte arrays in a result are transferred, not copied.
 */
export class Channel<Remote extends Methods<Remote>> {
  readonly #port: Port;
  readonly #local: object;
  readonly #pendingCalls = new Map<
    number,
    { resolve(value: unknown): void; reject(error: Error): void }
  >();
  #nextId = 0;

  /** The other thread can call the methods of `local`. */
  constructor(port: Port, local: object) {
    this.#port = port;
    this.#local = local;
    port.listen((message) => this.#receive(message as Message));
  }

  /** Calls a method on the other thread. Throws at once if the parameters cannot be sent. */
  call<Name extends keyof Remote>(method: Name, ...parameters: Parameters<Remote[Name]>) {
    const id = this.#nextId++;
    this.#port.post({ id, method, parameters }, []);
    const reply = new Promise((resolve, reject) => this.#pendingCalls.set(id, { resolve, reject }));
    return reply as Promise<Awaited<ReturnType<Remote[Name]>>>;
  }

  /** Calls a method without waiting for a result. */
  notify<Name extends keyof Remote>(method: Name, ...parameters: Parameters<Remote[Name]>): void {
    this.#port.post({ method, parameters }, []);
  }

  #receive(message: Message): void {
    if ("method" in message) {
      const { id, method, parameters } = message;
      const call = () => Reflect.get(this.#local, method).apply(this.#local, parameters);
      if (id === undefined) call();
      else void this.#reply(id, call);
      return;
    }
    const pendingCall = this.#pendingCalls.get(message.id);
    this.#pendingCalls.delete(message.id);
    if ("error" in message) {
      pendingCall?.reject(asStarfoldError(message.error) ?? new Error(message.error.message));
    } else {
      pendingCall?.resolve(message.value);
    }
  }

  async #reply(id: number, call: () => unknown): Promise<void> {
    try {
      const value = await call();
      this.#port.post({ id, value }, collectBuffers(value, []));
    } catch (thrown) {
      const error = { ...asStarfoldError(thrown), message: getErrorMessage(thrown) };
      this.#port.post({ id, error }, []);
    }
  }
}

function collectBuffers(value: unknown, buffers: ArrayBuffer[]): ArrayBuffer[] {
  if (value instanceof Uint8Array) buffers.push(value.buffer as ArrayBuffer);
  else if (typeof value === "object")
    for (const part of Object.values(value ?? {})) collectBuffers(part, buffers);
  return buffers;
}
