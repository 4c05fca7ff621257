// Caches the site for offline use, and adds the headers that some hosts cannot send.
//
// Each version has its own asset directory, which only its page refers to, so versions cannot mix.
// A new version is activated only after all pages of the old one have closed.
import { assetHeaders, isolationHeaders } from "../headers.ts";
import type { Release } from "../release.ts";

declare const self: ServiceWorkerGlobalScope;
/** Defined by the build. */
declare const RELEASE: Release;

/** How long to wait for the host's page before the cached one is used. */
const PAGE_TIMEOUT_MS = 2000;

const { scope } = self.registration;
// Other sites may share the origin, and so its caches.
const cachePrefix = `starfold ${scope} `;
const cacheName = cachePrefix + RELEASE.directory;
const assetPrefix = `${scope}${RELEASE.directory}/`;

self.addEventListener("install", (event) => event.waitUntil(precacheRelease()));
self.addEventListener("activate", (event) => event.waitUntil(activateRelease()));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname;
  if (url === scope || url === `${scope}index.html`) event.respondWith(servePage(event.request));
  else if (url.startsWith(`${scope}assets/`)) event.respondWith(serveAsset(event.request));
});

async function precacheRelease(): Promise<void> {
  const page = await fetch(scope, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(RELEASE.directory)) {
    throw new Error("The host is between two versions. The next visit will try again.");
  }
  await Promise.all(RELEASE.precached.map(fetchAndCache));
  await (await caches.open(cacheName)).put(scope, page);
}

/** The integrity check rejects the index page with which some hosts answer for a missing file. */
async function fetchAndCache(name: string): Promise<Response> {
  const [url, integrity] = [assetPrefix + name, RELEASE.integrity[name]];
  const response = await fetch(url, { integrity }).catch(() =>
    // The wrong response may be in the HTTP cache, marked as immutable.
    fetch(url, { integrity, cache: "reload" }),
  );
  await (await caches.open(cacheName)).put(url, response.clone());
  return response;
}

async function activateRelease(): Promise<void> {
  // In order of creation: a later cache belongs to a version that is being installed.
  const names = (await caches.keys()).filter((name) => name.startsWith(cachePrefix));
  await Promise.all(names.slice(0, names.indexOf(cacheName)).map((name) => caches.delete(name)));
  // Firefox freezes a page that is claimed while the engine's threads run, so it needs a reload.
  if (!navigator.userAgent.includes("Firefox")) await self.clients.claim();
}

async function servePage(request: Request): Promise<Response> {
  const fetching = fetch(request);
  const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, PAGE_TIMEOUT_MS));
  const fetched = await Promise.race([fetching, timeout]).catch(() => undefined);
  const page = fetched && fetched.status < 500 ? fetched : await caches.match(scope, { cacheName });
  return withHeaders(page ?? (await fetching), isolationHeaders);
}

async function serveAsset(request: Request): Promise<Response> {
  const name = request.url.replace(assetPrefix, "");
  const response =
    (await caches.match(request, { ignoreVary: true })) ??
    (await (Object.hasOwn(RELEASE.integrity, name) ? fetchAndCache(name) : fetch(request)));
  return withHeaders(response, { ...isolationHeaders, ...assetHeaders });
}

function withHeaders(response: Response, added: Record<string, string>): Response {
  if (!response.ok) return response;
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(added)) headers.set(name, value);
  return new Response(response.body, { status: response.status, headers });
}
