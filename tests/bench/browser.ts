/**
 * Calls the packaged `run` in a headless browser with a fresh profile. No debugger is attached, as one changes how
 * engines compile WebAssembly: the page asks a small server for jobs, and that server also counts what is fetched.
 */

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import type * as Api from "../../www/api/index.ts";
import type { RunOptions, RunResult } from "../../www/api/types.ts";
import { root } from "../support/jvm.ts";

const PACKAGE = join(root, "dist/package");
const TYPES: Record<string, string> = { ".js": "text/javascript", ".wasm": "application/wasm" };
const GIVE_UP_MS = 300_000;
/** A browser goes on starting up for a while after it has opened its first page. */
const SETTLING_MS = 1500;

const COMMANDS = {
  chromium: (profile: string) => [
    "bin/chromium",
    "--headless",
    "--no-sandbox",
    "--no-first-run",
    "--disable-background-networking",
    `--user-data-dir=${profile}`,
  ],
  firefox: (profile: string) => ["firefox/bin/firefox", "--headless", "--no-remote", "--profile", profile],
};

/** Posts its last result, or null, and gets the next job in reply. The time includes importing the package. */
const PAGE = `<!doctype html><link rel="icon" href="data:,"><script type="module">
  for (let result = null; ; ) {
    const job = await (await fetch("/job", { method: "POST", body: JSON.stringify(result) })).json();
    if (!job) { location.href = "/"; break; }
    for (const name in job.files) job.files[name] = Uint8Array.fromBase64(job.files[name]);
    if (job.events) job.onEvent = () => {};
    const start = performance.now();
    result = await import("/index.js").then(({ run }) => run(job)).catch((error) => ({ stderr: String(error) }));
    result.ms = performance.now() - start;
  }
</script>`;

export const loadApi = (): Promise<typeof Api> => import(join(PACKAGE, "node.mjs")) as Promise<typeof Api>;

const gzipped = new Map<string, Buffer>();

export class Page {
  /** Added to each request for a file. */
  latencyMs = 0;
  readonly #arrivals = new EventEmitter();
  #waiting: ServerResponse | undefined;
  #fetches: { bytes: number; start: number }[] = [];

  async run(options: RunOptions): Promise<RunResult & { ms: number }> {
    const files = Object.entries(options.files ?? {}).map(([name, content]) => [
      name,
      Buffer.from(content as string).toString("base64"),
    ]);
    return (await this.send({ ...options, files: Object.fromEntries(files) })) as RunResult & { ms: number };
  }

  async reload(): Promise<void> {
    await this.send(null);
  }

  /** What was fetched since the last call. Requests that overlap count as one round trip. */
  takeTraffic(): { bytes: number; requests: number; roundTrips: number } {
    const fetches = this.#fetches.splice(0);
    let [roundTrips, end] = [0, 0];
    for (const { start } of fetches) if (start >= end) [roundTrips, end] = [roundTrips + 1, start + this.latencyMs];
    return { bytes: fetches.reduce((sum, { bytes }) => sum + bytes, 0), requests: fetches.length, roundTrips };
  }

  /** Resolves when the page next asks for a job. */
  async send(job: unknown): Promise<unknown> {
    this.#waiting?.end(JSON.stringify(job));
    const [result] = (await once(this.#arrivals, "result", { signal: AbortSignal.timeout(GIVE_UP_MS) })) as unknown[];
    return result;
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const file = join(PACKAGE, pathname);
    if (pathname === "/") return void response.setHeader("content-type", "text/html").end(PAGE);
    if (pathname === "/job") {
      this.#waiting = response;
      return void this.#arrivals.emit("result", await json(request));
    }
    if (!existsSync(file)) return void response.writeHead(404).end();
    // The .bin files are compressed already.
    const type = TYPES[extname(file)];
    if (type && !gzipped.has(file)) gzipped.set(file, gzipSync(readFileSync(file), { level: 9 }));
    const body = gzipped.get(file) ?? readFileSync(file);
    this.#fetches.push({ bytes: body.length, start: performance.now() });
    if (process.env.SHOW_FETCHES) console.log(pathname, body.length);
    await sleep(this.latencyMs);
    const headers = type ? { "content-type": type, "content-encoding": "gzip" } : {};
    response.writeHead(200, { ...headers, "cache-control": "max-age=3600", "content-length": body.length }).end(body);
  }
}

export async function withPage<T>(browser: keyof typeof COMMANDS, use: (page: Page) => Promise<T>): Promise<T> {
  const page = new Page();
  const server = createServer((request, response) => void page.serve(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const profile = mkdtempSync(join(tmpdir(), "glassjar-bench-"));
  const [command = "", ...args] = COMMANDS[browser](profile);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const child = spawn(join(root, ".toolchain", command), [...args, url], { stdio: "ignore" });
  const ended = once(child, "exit");
  try {
    await page.send(undefined);
    await sleep(SETTLING_MS);
    return await use(page);
  } finally {
    child.kill();
    await ended;
    server.close().closeAllConnections();
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}
