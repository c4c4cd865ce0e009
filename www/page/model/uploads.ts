/** Brings picked or dropped files into a project. A file that is refused does not hold up the others. */

import { type Contents, examine, limits, type Problem, toProblem } from "../../api/index.ts";
import { formatBytes, overLimit } from "../../api/limits.ts";
import { rememberContents } from "./contents.ts";
import {
  type Content,
  type Entry,
  entryNamed,
  isCode,
  isSource,
  newFolder,
  newJar,
  type Project,
  withEntry,
} from "./project.ts";

/** By path; a dropped folder's name comes first. */
export type Uploads = Map<string, Uint8Array>;

export interface Intake {
  entries: Entry[];
  /** Files that came without a folder, and are no jars. */
  loose: Entry["files"];
  /** Main classes outside jars. */
  mainClasses: string[];
  problems: Problem[];
  /** Uploads that wait for the user to name their encoding. */
  undecoded: Uploads;
  /** Class files that cannot be read, as encrypted ones cannot. A custom loader may still want them. */
  unreadable: Uploads;
}

/** Larger data files stay bytes, out of the editor and of share links. */
const MAX_EDITABLE_BYTES = 512 << 10;

export async function readUploads(files: [path: string, file: File][]): Promise<Uploads> {
  let total = 0;
  for (const [path, { size }] of files) {
    if ((total += size) > limits.inputBytes) throw overLimit(path, formatBytes(limits.inputBytes));
  }
  return new Map(
    await Promise.all(files.map(async ([path, file]) => [path, new Uint8Array(await file.arrayBuffer())] as const)),
  );
}

/** Must be called while the drop event is being handled. */
export async function droppedFiles({ items }: DataTransfer): Promise<[string, File][]> {
  const walks = Array.from(items, (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? walk(entry) : Promise.resolve<[string, File][]>(file ? [[file.name, file]] : []);
  });
  return (await Promise.all(walks)).flat();
}

async function walk(entry: FileSystemEntry): Promise<[string, File][]> {
  if (entry.isFile)
    return [
      [entry.fullPath.slice(1), await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle))],
    ];
  if (entry.name === ".git") return [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: [string, File][][] = [];
  // Each read gives only a batch; an empty one is the end.
  for (
    let batch;
    (batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle))).length > 0;
  ) {
    found.push(...(await Promise.all(batch.map(walk))));
  }
  return found.flat();
}

export function takeIn(uploads: Uploads, encoding?: string): Intake {
  const intake: Intake = {
    entries: [],
    loose: {},
    mainClasses: [],
    problems: [],
    undecoded: new Map(),
    unreadable: new Map(),
  };
  const groups = Map.groupBy(uploads, ([path]) => /^[^/]+(?=\/)|^.+\.(jar|zip)$/i.exec(path)?.[0] ?? "");
  for (const [name, members] of groups) {
    const prefix = uploads.has(name) || name === "" ? "" : `${name}/`;
    const contents = tidyGroup(
      new Map(members.map(([path, bytes]) => [path.slice(prefix.length), bytes])),
      prefix,
      encoding,
      intake,
    );
    const rest: [string, Content][] = [];
    if (!contents) continue;
    const files = Object.entries(contents.files);
    for (const [path, bytes] of files) {
      const jar = path.endsWith(".jar") ? newJar(path.replaceAll("/", "_"), bytes) : undefined;
      if (jar && files.length === 1) rememberContents(jar, contents);
      if (jar) intake.entries.push(jar);
      else rest.push([path, editable(path, bytes)]);
    }
    const isData = !rest.some(([path]) => isCode(path));
    if (name === "" || isData)
      Object.assign(intake.loose, Object.fromEntries(rest.map(([path, content]) => [prefix + path, content])));
    else intake.entries.unshift(newFolder(name.replace(/\.zip$/i, ""), Object.fromEntries(rest)));
  }
  return intake;
}

/** Tidies the files together, setting aside those at fault one by one. */
function tidyGroup(files: Uploads, prefix: string, encoding: string | undefined, intake: Intake): Contents | undefined {
  while (files.size > 0) {
    try {
      const contents = examine(Object.fromEntries(files), { encoding });
      const isLoose = (main: string) =>
        contents.classes.some(({ name, file }) => name === main && !/\.jar$/i.test(file));
      intake.mainClasses.push(...contents.mainClasses.filter(isLoose));
      return contents;
    } catch (error) {
      const problem = toProblem(error);
      intake.problems.push(problem);
      if (problem.code === "not-utf8") {
        for (const [path, bytes] of files) intake.undecoded.set(prefix + path, bytes);
        break;
      }
      const [culprit, bytes] =
        [...files].find(([path]) => problem.file === path || problem.file?.startsWith(`${path}/`)) ?? [];
      if (culprit === undefined || !bytes || problem.code === "limit") break;
      if (problem.code === "damaged-file" && /\.class$/i.test(culprit)) intake.unreadable.set(culprit, bytes);
      files.delete(culprit);
    }
  }
  return undefined;
}

export function editable(path: string, bytes: Uint8Array): Content {
  // The editor counts a line end as one character, and javac's marks must agree with it.
  if (isSource(path)) return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
  if (isCode(path) || bytes.length > MAX_EDITABLE_BYTES || bytes.includes(0)) return bytes;
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return bytes;
  }
}

/** An entry or file of the same name is replaced. */
export function withIntake(
  project: Project,
  { entries, loose, mainClasses }: Pick<Intake, "entries" | "loose" | "mainClasses">,
): Project {
  let result = project;
  const put = (entry: Entry, isFirst: boolean) => {
    const known = entryNamed(result, entry.name);
    if (known)
      result = withEntry(result, entry.name, {
        kind: entry.kind,
        files: known.kind === entry.kind ? { ...known.files, ...entry.files } : entry.files,
      });
    else result = { ...result, entries: isFirst ? [entry, ...result.entries] : [...result.entries, entry] };
  };
  for (const entry of entries) put(entry, entry.kind === "folder");
  // Classes keep apart from sources, which would otherwise be compiled over them.
  const { classes, others } = Object.groupBy(Object.entries(loose), ([path]) =>
    path.endsWith(".class") ? "classes" : "others",
  );
  if (classes) put(newFolder("classes", Object.fromEntries(classes)), true);
  if (others) put(newFolder("src", Object.fromEntries(others)), true);
  return mainClasses.length > 0 ? { ...result, main: mainClasses.length === 1 ? (mainClasses[0] ?? "") : "" } : result;
}
