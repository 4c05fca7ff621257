// A URL's user name, password, query and fragment can be secrets. No message includes them.
import { getErrorMessage } from "../error.ts";
import { invalidArgumentError } from "../validation/arguments.ts";
import { getHost } from "./hosts/index.ts";

/** Resolves `address` on this host. `parameterName` starts the error message. */
export function resolveUrl(parameterName: string, address: string | URL): URL {
  const host = getHost();
  try {
    return typeof address === "string" ? host.resolve(address) : new URL(address);
  } catch {
    throw invalidArgumentError(`${parameterName} must be a valid URL or path.`);
  }
}

/** `url` without the parts that can be secret. */
export function redactUrl({ protocol, host, pathname }: URL): string {
  return `${protocol}//${host}${pathname}`;
}

/** The reason why a request failed, without any URL that the platform quotes in it. */
export function describeRequestError(error: unknown): string {
  // Node puts the specific error in `cause`.
  const message = getErrorMessage((error as Error | undefined)?.cause ?? error);
  return (message || getErrorMessage(error)).replace(/\b(?!file:)[a-z]+:\/\/\S+/gi, "(URL)");
}
