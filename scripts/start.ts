// npm start
import build from "./build.ts";
import { isolationHeaders, listen, staticFiles } from "./lib/server.ts";

/** Builds what is stale and serves the app, on $PORT or 8080 or, if that is taken, any port. */
export default async function start(): Promise<void> {
  await build(["site"]);
  const site = staticFiles("dist/site", isolationHeaders);
  const { PORT } = process.env;
  const { url } = await (PORT
    ? listen(site, Number(PORT))
    : listen(site, 8080).catch(() => listen(site)));
  console.log(`Starfold is running at ${url}`);
}
