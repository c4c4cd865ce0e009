/** The runtime's files at one base URL. Every program and the compiler share one download of each. */

import catalog from "#build/catalog";
import { platform } from "#platform";
import { GlassjarError, messageOf } from "./errors.ts";
import { isRuntimeFileName } from "./runtime-names.ts";
import type { Progress, RuntimeOptions } from "./types.ts";

const RETRY_DELAYS_MS = [250, 1000];

interface Download {
  bytes: Promise<Uint8Array>;
  done: boolean;
  loaded: number;
  total: number;
  watchers: Set<() => void>;
}

/** Adds up the downloads of one call. */
export class Meter {
  readonly #downloads = new Set<Download>();
  readonly #listener: RuntimeOptions["onProgress"];

  constructor(listener: RuntimeOptions["onProgress"]) {
    this.#listener = listener;
  }

  /** For a VM that outlives calls: its downloads count for the `current` one, to which its running is `stage`. */
  static forwarding(current: () => Meter | undefined, stage: Progress["stage"]): Meter {
    const meter = new Meter(undefined);
    meter.report = () => current()?.report(stage);
    meter.watch = (download) => current()?.watch(download);
    return meter;
  }

  report(stage: Progress["stage"]): void {
    const sum = (field: "loaded" | "total") => [...this.#downloads].reduce((all, one) => all + one[field], 0);
    this.#listener?.({ stage, loadedBytes: sum("loaded"), totalBytes: sum("total") });
  }

  watch(download: Download): void {
    if (download.done || this.#downloads.has(download)) return;
    this.#downloads.add(download);
    download.watchers.add(() => this.report("download"));
  }
}

export class Runtime {
  static readonly #all = new Map<string | undefined, Runtime>();
  /** `undefined` for the files that came with this module. */
  readonly folder: URL | undefined;
  readonly #downloads = new Map<string, Download>();
  /** Files that arrived damaged, and so may be damaged in the HTTP cache. */
  readonly #damaged = new Set<string>();
  #module: Promise<WebAssembly.Module> | undefined;

  static at(baseUrl: RuntimeOptions["baseUrl"]): Runtime {
    const href = baseUrl === undefined ? undefined : folderUrl(baseUrl);
    let runtime = this.#all.get(href);
    if (!runtime) this.#all.set(href, (runtime = new Runtime(href)));
    return runtime;
  }

  private constructor(href: string | undefined) {
    this.folder = href === undefined ? undefined : new URL(href);
  }

  url(name: string): URL {
    const packaged = isRuntimeFileName(name) ? platform.locate(name) : undefined;
    if (!packaged) throw new Error(`the VM asked for ${JSON.stringify(name)}, which is no runtime file`);
    return this.folder ? new URL(name, this.folder) : packaged;
  }

  file(name: string, meter?: Meter): Promise<Uint8Array> {
    let download = this.#downloads.get(name);
    if (!download) {
      const progress = { done: false, loaded: 0, total: 0, watchers: new Set<() => void>() };
      download = Object.assign(progress, {
        bytes: fetchWithRetries(this.url(name), !this.#damaged.delete(name), progress),
      });
      this.#downloads.set(name, download);
      download.bytes.then(
        () => Object.assign(progress, { done: true }).watchers.clear(),
        () => this.#downloads.delete(name),
      );
    }
    meter?.watch(download);
    return download.bytes;
  }

  /** The next run downloads the file anew. */
  discard(name: string): void {
    this.#downloads.delete(name);
    this.#damaged.add(name);
  }

  async module(meter?: Meter): Promise<WebAssembly.Module> {
    const bytes = await this.file(catalog.wasm, meter);
    this.#module ??= WebAssembly.compile(bytes as Uint8Array<ArrayBuffer>).catch((error: unknown) => {
      this.#module = undefined;
      this.discard(catalog.wasm);
      const advice = "A Content-Security-Policy must allow 'wasm-unsafe-eval'.";
      throw new GlassjarError("download-failed", `The VM could not be compiled (${messageOf(error)}). ${advice}`);
    });
    return this.#module;
  }
}

function folderUrl(baseUrl: string | URL): string {
  const text = String(baseUrl);
  try {
    return new URL(text.endsWith("/") ? text : `${text}/`, globalThis.document?.baseURI ?? globalThis.location?.href)
      .href;
  } catch {
    throw new GlassjarError("bad-option", `The baseUrl ${text} is not a URL. For a folder, use pathToFileURL.`);
  }
}

async function fetchWithRetries(url: URL, trustCache: boolean, progress: Omit<Download, "bytes">): Promise<Uint8Array> {
  const delays = url.protocol === "file:" ? [] : RETRY_DELAYS_MS;
  for (let attempt = 0; ; attempt++) {
    try {
      if (url.protocol === "file:" && platform.readFile) return platform.readFile(url);
      // A name changes with its content, so a cached copy is never stale; but it may be the error that just came.
      return await fetchBytes(url, trustCache && attempt === 0 ? "force-cache" : "reload", progress);
    } catch (error) {
      if (attempt >= delays.length) {
        const advice = "Check the connection and that Glassjar's runtime folder is served there, then try again.";
        throw new GlassjarError(
          "download-failed",
          `${url.href} could not be downloaded (${messageOf(error)}). ${advice}`,
        );
      }
      await new Promise((resolve) => setTimeout(resolve, delays[attempt]));
    }
  }
}

async function fetchBytes(url: URL, cache: RequestCache, progress: Omit<Download, "bytes">): Promise<Uint8Array> {
  const response = await fetch(url, { cache });
  if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
  // Hosts of single-page apps answer every unknown path with their page.
  if (response.headers.get("content-type")?.startsWith("text/html")) throw new Error("the server sent a web page");
  const parts: Uint8Array<ArrayBuffer>[] = [];
  [progress.loaded, progress.total] = [0, Number(response.headers.get("content-length"))];
  const reader = response.body.getReader();
  for (let part; (part = (await reader.read()).value);) {
    parts.push(part);
    progress.loaded += part.length;
    // The length is that of the compressed body, or missing.
    progress.total = Math.max(progress.total, progress.loaded);
    for (const watcher of progress.watchers) watcher();
  }
  const bytes = new Uint8Array(progress.loaded);
  parts.reduce((offset, part) => (bytes.set(part, offset), offset + part.length), 0);
  return bytes;
}
