/** The files beside `Main.java` or `Main.class` that it refers to, which `javac` and `java` would find too. */

import { classPathOf, summarizeClass, trySummarizeClass } from "../api/input/class-file.ts";
import { readSource, type Source } from "../api/input/source.ts";
import { builtin } from "../api/platform/node-setting.ts";
import { isFolder, readInput } from "./host-paths.ts";

const fs = builtin("node:fs");
const path = builtin("node:path");

/** By host path, the named file first. */
type Found = Map<string, Uint8Array>;

export function withCompanionSources(file: string, encoding: string | undefined): Found {
  const found: Found = new Map([[file, readInput(file)]]);
  const first = readSource(file, found.get(file) as Uint8Array, encoding);
  const root = rootOf(file, first.path);
  const sources = [first];
  for (const source of sources) {
    const words = new Set(source.tokens);
    for (const packagePath of packagesNamedIn(source)) {
      const folder = root === undefined ? path.dirname(file) : path.join(root, packagePath);
      for (const name of isFolder(folder) ? fs.readdirSync(folder) : []) {
        const stem = name.replace(/\.java$/, "");
        const type = path.posix.join(packagePath, stem).replaceAll("/", ".");
        if (stem === name || !words.has(stem) || sources.some(({ types }) => types.includes(type))) continue;
        if (declares(source, stem)) continue;
        const [companion, bytes] = [path.join(folder, name), readInput(path.join(folder, name))];
        const read = readSource(companion, bytes, encoding);
        if (!read.types.includes(type)) continue;
        found.set(companion, bytes);
        sources.push(read);
      }
    }
  }
  return found;
}

/** `root` holds its packages, if it lies in them; then the VM finds the other classes there by itself. */
export function withCompanionClasses(file: string): { found: Found; root: string | undefined } {
  const bytes = readInput(file);
  const { name } = summarizeClass(file, bytes);
  const found: Found = new Map([[file, bytes]]);
  const folder = path.dirname(file);
  const classFiles = fs.readdirSync(folder).filter((sibling) => /\.class$/i.test(sibling));
  const root = rootOf(file, classPathOf(name));
  // A sibling that a browser renamed is found by the name inside it.
  const strays = classFiles.filter((sibling) => root === undefined || !/^[\p{L}\p{N}$_]+\.class$/u.test(sibling));
  const candidates = new Map<string, [string, Uint8Array]>();
  for (const sibling of strays.map((stray) => path.join(folder, stray)).filter((stray) => !isFolder(stray))) {
    const content = readInput(sibling);
    const summary = trySummarizeClass(content);
    if (summary && summary.name !== name) candidates.set(summary.name.replaceAll(".", "/"), [sibling, content]);
  }
  for (const user of found.values()) {
    for (const [internalName, candidate] of candidates) {
      if (!Buffer.from(user.buffer, user.byteOffset, user.length).includes(internalName)) continue;
      found.set(...candidate);
      candidates.delete(internalName);
    }
  }
  return { found, root };
}

/** The folder that holds the file's packages, if it lies in folders of their names. */
function rootOf(file: string, properPath: string): string | undefined {
  const packages = properPath.split("/").slice(0, -1);
  const root = path.join(path.dirname(file), ...packages.map(() => ".."));
  return path.resolve(root, ...packages) === path.resolve(path.dirname(file)) ? root : undefined;
}

/** Its own package, and what comes before the last name in each dotted name, as paths. */
function packagesNamedIn({ path: ownPath, tokens }: Source): Set<string> {
  const packages = new Set([path.posix.dirname(ownPath)]);
  let prefix = "";
  for (const [index, token] of tokens.entries()) {
    if (token === "." || tokens[index + 1] !== "." || /[{}();]/.test(token)) continue;
    prefix = tokens[index - 1] === "." ? `${prefix}/${token}` : token;
    packages.add(prefix);
  }
  return packages;
}

/** A nested class hides a file of the same name. */
function declares({ tokens }: Source, name: string): boolean {
  return tokens.some(
    (token, index) => token === name && /^(class|interface|enum|record)$/.test(tokens[index - 1] ?? ""),
  );
}
