// Calls modules/regex for the engine. A running pool thread cannot be sent a compiled module, so
// the module's bytes are in the engine's memory and each thread creates its own instance.

interface RegexExports {
  memory: WebAssembly.Memory;
  allocate_request(length: number): number;
  execute(): number;
  response_pointer(): number;
}

let regex: RegexExports | undefined;

/** Returns the response of `module` to `request`. The engine calls this by its name. */
export function starfoldRegex(module: Uint8Array, request: Uint8Array): Uint8Array {
  regex ??= new WebAssembly.Instance(new WebAssembly.Module(module.slice()))
    .exports as unknown as RegexExports;
  const address = regex.allocate_request(request.length) >>> 0;
  new Uint8Array(regex.memory.buffer).set(request, address);
  const length = regex.execute() >>> 0;
  return new Uint8Array(regex.memory.buffer, regex.response_pointer() >>> 0, length);
}
