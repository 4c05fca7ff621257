import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

export { isolationHeaders } from "../../www/site/headers.ts";

/** Serves the files of a directory. */
export function staticFiles(directory: string, headers: Record<string, string>): RequestListener {
  const files = sirv(directory, { dev: true });
  return (request, response) => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    files(request, response);
  };
}

/** Starts a server on the loopback interface. Port 0 is any free one. */
export async function listen(listener: RequestListener, port = 0) {
  const server = createServer(listener).listen(port, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close(): void {
      server.close().closeAllConnections();
    },
  };
}
