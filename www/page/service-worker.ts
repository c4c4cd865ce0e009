/** Serves the site offline. Files other than the page have content-hashed names, so a kept copy is never stale. */

/** Filled in by the build: the page's own files, the runtime files that the lessons need, and all that exist. */
declare const FILES: { shell: string[]; lessons: string[]; all: string[] };

/** The little of the service worker's globals that is used here; its typings clash with the DOM's. */
interface WorkerEvent extends MessageEvent<{ urls: string[]; lessons: boolean }> {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const self: {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate" | "fetch" | "message", listener: (event: WorkerEvent) => void): void;
};

const home = self.registration.scope;
const locate = (name: string) => new URL(name, home).href;
const hashed = new Set(FILES.all.map(locate));
const openCache = () => caches.open(`glassjar 1 ${home}`);
/** A page's own requests may carry headers, such as Origin, that the copy was not fetched with. */
const kept = async (url: string) => (await openCache()).match(url, { ignoreVary: true });

/** Hosts of single-page apps answer an unknown path with their page, which must not be kept as that file. */
const isGood = (response: Response) => response.ok && !response.headers.get("content-type")?.startsWith("text/html");

async function keep(urls: string[]): Promise<void> {
  const cache = await openCache();
  for (const url of urls.filter((each) => hashed.has(each))) {
    const response = (await kept(url)) ? undefined : await fetch(url, { cache: "force-cache" });
    if (response && isGood(response)) await cache.put(url, response);
  }
}

async function fromCache(event: WorkerEvent): Promise<Response> {
  const { request } = event;
  const copy = request.cache === "reload" ? undefined : await kept(request.url);
  if (copy) return copy;
  const response = await fetch(request);
  const twin = isGood(response) && response.clone();
  if (twin) event.waitUntil(openCache().then((cache) => cache.put(request.url, twin)));
  return response;
}

async function dropOldFiles(): Promise<void> {
  const cache = await openCache();
  const old = (await cache.keys()).filter(({ url }) => url !== home && !hashed.has(url));
  await Promise.all(old.map((request) => cache.delete(request)));
}

self.addEventListener("install", (event) => {
  const page = openCache().then((cache) => cache.add(new Request(home, { cache: "no-cache" })));
  event.waitUntil(Promise.all([page, keep(FILES.shell.map(locate))]).then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => event.waitUntil(Promise.all([self.clients.claim(), dropOldFiles()])));

self.addEventListener("message", (event) => {
  const { urls, lessons } = event.data;
  event.waitUntil(
    lessons ? keep(FILES.lessons.map(locate)).then(() => event.source?.postMessage("offline")) : keep(urls),
  );
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const isPage =
    request.mode === "navigate" && [home, locate("index.html")].includes(request.url.replace(/[?#].*/, ""));
  if (isPage) event.respondWith(fetch(request).catch(async () => (await kept(home)) ?? Response.error()));
  else if (hashed.has(request.url)) event.respondWith(fromCache(event));
});

export {};
