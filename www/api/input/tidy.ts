/** Turns files as people bring them into a clean folder. The page, the API and the CLI all come through here. */

import { GlassjarError } from "../errors.ts";
import { Budget, formatBytes, limits, overLimit } from "../limits.ts";
import type { FileContent, Files, JavaVersion } from "../types.ts";
import { checkJar, extract } from "./archive.ts";
import { sameBytes, toBytes } from "./bytes.ts";
import { type ClassSummary, classPathOf, summarizeClass, trySummarizeClass } from "./class-file.ts";
import { androidPackage, requireVersion, unreadable } from "./refusals.ts";
import { readSource, type Source } from "./source.ts";

export interface ClassFile extends ClassSummary {
  /** The name it was given under, for messages. */
  file: string;
  bytes: Uint8Array;
}

export interface Folder {
  sources: Source[];
  /** By binary name. */
  classes: Map<string, ClassFile>;
  /** By path, in the order given. */
  jars: Map<string, Uint8Array>;
  /** Resources and data, by path. */
  resources: Map<string, Uint8Array>;
  /** Code under the names it was given, where those differ from the tidy ones: the program may read it from there. */
  originals: Map<string, Uint8Array>;
}

export interface TidyOptions {
  java: JavaVersion;
  encoding?: string | undefined;
  budget?: Budget;
  /** The files are for a custom loader, which may decrypt or rewrite them: what is no class or jar is plain data. */
  lenient?: boolean;
}

interface Loose {
  file: string;
  path: string;
  content: FileContent;
  zipped: boolean;
}

const LITTER = /(^|\/)(__MACOSX\/|\.DS_Store$|\._[^/]*$|Thumbs\.db$|desktop\.ini$|\.git\/|\.idea\/)/;
/** Parts of a project that only its build tool needs. Its tests would not compile without their libraries. */
const BUILD_ONLY =
  /(^|\/)(\.gradle|\.mvn|gradle\/wrapper|src\/test|target\/test-classes|out\/test|build\/classes\/\w+\/test)\//;
const MODULE_DECLARATION = /(^|\/)module-info\.(java|class)$/;
const RESOURCE_ROOT = /^(?:.*\/)?(?:src\/main\/resources|build\/resources\/main)\//;

export function tidy(files: Files, { java, encoding, budget = new Budget(), lenient = false }: TidyOptions): Folder {
  const folder: Folder = {
    sources: [],
    classes: new Map(),
    jars: new Map(),
    resources: new Map(),
    originals: new Map(),
  };
  const loose = Object.entries(files).flatMap(([file, content]) => {
    budget.spend(file, typeof content === "string" ? content.length : toBytes(content, file).length);
    return unpack({ file, path: cleanPath(file), content, zipped: false }, budget, 0);
  });
  /** The folders that hold packages, such as `target/classes/`. */
  const roots = new Set<string>();
  let sourceLength = 0;
  for (const { file, path, content, zipped } of loose) {
    const bytes = toBytes(content);
    const named = /\.(java|class|jar|dex|apk)$/i.exec(path)?.[1]?.toLowerCase();
    const extension = lenient && named !== "java" && !isReadableCode(named, bytes) ? undefined : named;
    let tidyPath = path;
    if (MODULE_DECLARATION.test(path)) continue;
    if (extension === "java") {
      if ((sourceLength += bytes.length) > limits.sourceBytes) {
        throw overLimit(file, `${formatBytes(limits.sourceBytes)} of source`);
      }
      const source = readSource(file, content, encoding);
      if (!folder.sources.some((other) => other.path === source.path && other.text === source.text)) {
        folder.sources.push(source);
      }
      tidyPath = source.path;
    } else if (extension === "class") {
      tidyPath = addClass(folder, { ...summarizeClass(file, bytes), file, bytes }, zipped);
    } else if (extension === "jar") {
      checkJar(file, bytes);
      // A colon would split the class path.
      tidyPath = path.replace(/jar$/i, "jar").replaceAll(":", "_");
      folder.jars.set(tidyPath, bytes);
    } else if (extension && !zipped) {
      throw extension === "apk" ? androidPackage(file) : unreadable(file, bytes, "a class file");
    } else {
      folder.resources.set(path, bytes);
    }
    if (tidyPath !== path && !zipped) folder.originals.set(path, bytes);
    if (path.endsWith(`/${tidyPath}`)) roots.add(path.slice(0, -tidyPath.length));
  }
  addRootedResources(folder.resources, [...roots]);
  const recompiled = new Set(folder.sources.flatMap((source) => source.types));
  for (const { name, file, majorVersion } of folder.classes.values()) {
    if (recompiled.has(name.replace(/(?<=[^.])\$.*/, ""))) folder.classes.delete(name);
    else if (!lenient) requireVersion(file, majorVersion, java);
  }
  return folder;
}

/** The folder's tidy files by path, sources as UTF-8. */
export function filesOf(folder: Folder): Map<string, Uint8Array> {
  return new Map([
    ...folder.resources,
    ...folder.sources.map(({ path, text }) => [path, toBytes(text)] as const),
    ...Array.from(folder.classes.values(), ({ name, bytes }) => [classPathOf(name), bytes] as const),
    ...folder.jars,
  ]);
}

/** A relative path with forward slashes, which stays inside its folder. */
export function cleanPath(name: string, file = name): string {
  const parts = name.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
  if (parts.length === 0 || parts.includes("..") || name.includes("\0")) {
    throw new GlassjarError("bad-path", `${JSON.stringify(name)} does not name a file inside its folder. Rename it.`, {
      file,
    });
  }
  return parts.join("/");
}

function isReadableCode(extension: string | undefined, bytes: Uint8Array): boolean {
  if (extension === "class") return trySummarizeClass(bytes) !== undefined;
  return extension === "jar" && bytes[0] === 0x50 && bytes[1] === 0x4b;
}

function unpack(item: Loose, budget: Budget, depth: number): Loose[] {
  if (LITTER.test(item.path)) return [];
  if (!/\.zip$/i.test(item.path)) return [item];
  if (depth >= limits.zipNesting) throw overLimit(item.file, `${limits.zipNesting} zips inside each other`);
  const bytes = toBytes(item.content);
  checkJar(item.file, bytes);
  const entries = [...extract(item.file, bytes, (path) => !LITTER.test(path) && !BUILD_ONLY.test(path), budget)];
  // Zipping a folder puts its name before every path.
  const top = /^[^/]+\//.exec(entries[0]?.[0] ?? "")?.[0] ?? "";
  const inner = entries.flatMap(([name, content]) => {
    const entry = { file: `${item.file}/${name}`, path: cleanPath(name, item.file), content, zipped: true };
    return unpack(entry, budget, depth + 1);
  });
  const isCode = ({ path }: Loose) => /\.(java|class|jar)$/i.test(path);
  // A zip without code is the program's data.
  if (!inner.some(isCode)) return [item];
  if (!top || !inner.every(({ path }) => path.startsWith(top))) return inner;
  // That folder may be a package as well, so data stays under both names.
  return inner.flatMap((entry) => {
    const lifted = { ...entry, path: entry.path.slice(top.length) };
    return isCode(entry) ? [lifted] : [lifted, entry];
  });
}

function addClass(folder: Folder, added: ClassFile, zipped: boolean): string {
  const known = folder.classes.get(added.name);
  // A project may hold the output of several build tools; two uploads that differ are a question for the user.
  if (known && !zipped && !sameBytes(known.bytes, added.bytes)) {
    const message = `${known.file} and ${added.file} are different versions of the class ${added.name}. Remove one.`;
    throw new GlassjarError("duplicate-class", message, { file: added.file });
  }
  if (!known) folder.classes.set(added.name, added);
  return classPathOf(added.name);
}

/** Resources beside classes or sources belong at the top of the class path too. */
function addRootedResources(resources: Map<string, Uint8Array>, roots: string[]): void {
  roots.sort((a, b) => b.length - a.length);
  for (const [path, bytes] of Array.from(resources)) {
    const root = RESOURCE_ROOT.exec(path)?.[0] ?? roots.find((candidate) => path.startsWith(candidate));
    if (root && !resources.has(path.slice(root.length))) resources.set(path.slice(root.length), bytes);
  }
}
