/** Fetches the jars that examples name. All elements on a page share one download of each. */

import { GlassjarError } from "../api/index.ts";
import { baseName, type Entry, newJar } from "../page/model/project.ts";
import type { Text } from "../page/text/index.ts";

const downloads = new Map<string, Promise<Uint8Array>>();

export async function fetchJars(addresses: string[], text: Text): Promise<Entry[]> {
  const urls = [...new Set(addresses.map((address) => new URL(address, document.baseURI).href))];
  const names = urls.map((url) => baseName(new URL(url).pathname).replace(/(\.jar)?$/i, ".jar"));
  return Promise.all(
    urls.map(async (url, index) => {
      const download = downloads.get(url) ?? fetchJar(url, text);
      downloads.set(url, download);
      download.catch(() => downloads.delete(url));
      const name = names[index] ?? "";
      return newJar(names.indexOf(name) === index ? name : `${index + 1}-${name}`, await download);
    }),
  );
}

async function fetchJar(url: string, { jarFailed }: Text): Promise<Uint8Array> {
  let response;
  try {
    response = await fetch(url);
    if (response.ok) return new Uint8Array(await response.arrayBuffer());
  } catch {
    // A browser does not tell a script whether the network or CORS was the cause.
    throw new GlassjarError("download-failed", jarFailed.blocked(url));
  }
  throw new GlassjarError("download-failed", jarFailed.status(url, response.status));
}
