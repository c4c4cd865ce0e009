/** Zips and jars, for tidying and browsing. A running program reads its jars through the JDK's own code. */

import { type UnzipFileInfo, unzipSync, zipSync } from "fflate/browser";
import { GlassjarError } from "../errors.ts";
import { Budget } from "../limits.ts";
import type { FileInfo, Files } from "../types.ts";
import { toBytes, viewOf } from "./bytes.ts";
import { androidPackage, unreadable } from "./refusals.ts";

const MANIFEST = "META-INF/MANIFEST.MF";
const END_SIGNATURE = 0x06054b50;
const END_SIZE = 22;
const DIRECTORY_SIGNATURE = 0x02014b50;
const [LF, CR, SPACE] = [10, 13, 32];

/** Each reading of a large directory takes milliseconds of a start-up. */
const manifests = new WeakMap<Uint8Array, Map<string, string>>();

export function listArchive(name: string, archive: Uint8Array): FileInfo[] {
  const entries: FileInfo[] = [];
  const budget = new Budget();
  unzip(name, archive, (entry) => {
    budget.spend(name, 0);
    const path = entry.name.replaceAll("\\", "/");
    entries.push({ name: path, size: entry.originalSize, directory: path.endsWith("/") });
    return false;
  });
  return entries;
}

/** Inflates the wanted files. Their declared sizes count against `budget` first, and bound what is allocated. */
export function extract(
  name: string,
  archive: Uint8Array,
  wanted: (path: string) => boolean,
  budget = new Budget(),
): Map<string, Uint8Array> {
  const files = unzip(name, archive, (entry) => {
    const path = entry.name.replaceAll("\\", "/");
    if (path.endsWith("/") || !wanted(path)) return false;
    budget.spend(name, Math.max(entry.size, entry.originalSize));
    return true;
  });
  return new Map(Object.entries(files).map(([path, bytes]) => [path.replaceAll("\\", "/"), bytes]));
}

export function readArchiveEntry(name: string, archive: Uint8Array, entry: string): Uint8Array {
  const bytes = extract(name, archive, (path) => path === entry).get(entry);
  if (!bytes) throw new GlassjarError("bad-path", `${name} has no entry ${entry}.`, { file: name });
  return bytes;
}

/** The main attributes of a jar's manifest, by lower-case name. Refuses what is no jar, and an Android archive. */
export function checkJar(name: string, jar: Uint8Array): Map<string, string> {
  let attributes = manifests.get(jar);
  if (attributes) return attributes;
  const entries = new Budget();
  let [hasDex, hasClass] = [false, false];
  const isManifest = (path: string) => {
    entries.spend(name, 0);
    hasDex ||= path === "classes.dex";
    hasClass ||= path.endsWith(".class");
    return path.length === MANIFEST.length && path.toUpperCase() === MANIFEST;
  };
  const [manifest = new Uint8Array()] = extract(name, jar, isManifest).values();
  if (hasDex && !hasClass) throw androidPackage(name);
  manifests.set(jar, (attributes = mainAttributes(manifest)));
  return attributes;
}

function mainAttributes(manifest: Uint8Array): Map<string, string> {
  // Lines wrap at 72 bytes, even inside a character, so they are joined before they are decoded.
  const joined: number[] = [];
  for (let i = 0; i < manifest.length; i++) {
    const byte = manifest[i] === CR ? LF : (manifest[i] as number);
    if (manifest[i] === CR && manifest[i + 1] === LF) i++;
    if (byte === LF && joined.at(-1) === LF) break;
    if (byte === LF && manifest[i + 1] === SPACE) i++;
    else joined.push(byte);
  }
  const attributes = new TextDecoder().decode(Uint8Array.from(joined)).matchAll(/^([\w-]+): (.*)$/gm);
  return new Map(Array.from(attributes, ([, key = "", value = ""]) => [key.toLowerCase(), value.trim()]));
}

export function createJar(files: Files, mainClass?: string): Uint8Array {
  // A manifest line holds 72 bytes, and a character takes up to four.
  const wrapped = mainClass?.match(/^[ -~]{1,60}|[ -~]{1,70}|.{1,15}/gu)?.join("\r\n ");
  const manifest = `Manifest-Version: 1.0\r\n${wrapped ? `Main-Class: ${wrapped}\r\n` : ""}\r\n`;
  const entries = Object.entries({ [MANIFEST]: manifest, ...files });
  return zipSync(Object.fromEntries(entries.map(([path, content]) => [path, toBytes(content, path)])));
}

function unzip(name: string, archive: Uint8Array, filter: (entry: UnzipFileInfo) => boolean) {
  const zip = withoutPrefix(archive);
  try {
    if (zip) return unzipSync(zip, { filter });
  } catch (error) {
    if (error instanceof GlassjarError) throw error;
  }
  throw unreadable(name, archive, "a zip or jar");
}

/**
 * The archive from the byte that its offsets count from, which is past any launch script that was put before it.
 * `undefined` if it has no central directory where its end record (APPNOTE 4.3.16) says.
 */
function withoutPrefix(archive: Uint8Array): Uint8Array | undefined {
  const view = viewOf(archive);
  const last = archive.length - END_SIZE;
  for (let end = last; end >= Math.max(0, last - 0xffff); end--) {
    if (view.getUint32(end, true) !== END_SIGNATURE) continue;
    const isZip64 = end >= 20 && view.getUint32(end - 20, true) === 0x07064b50;
    const [size, offset] = [view.getUint32(end + 12, true), view.getUint32(end + 16, true)];
    if (isZip64 || size === 0) return archive;
    const prefix = end - size - offset;
    if (prefix >= 0 && view.getUint32(end - size, true) === DIRECTORY_SIGNATURE) return archive.subarray(prefix);
  }
  return undefined;
}
