/** The built package, and inputs for it that the real JDK makes. */

import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { zipSync, type ZipOptions } from "fflate";
import type * as Api from "../../www/api/index.ts";
import { filesIn, type Java, root, tool } from "../support/jvm.ts";

export type Tree = Record<string, string | Uint8Array>;

export const packageFolder = join(root, "dist/package");
export const glassjar = (await import(pathToFileURL(join(packageFolder, "node.mjs")).href)) as typeof Api;

const scratch = mkdtempSync(join(tmpdir(), "glassjar-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder outside the checkout, holding `files`. */
export function folderWith(files: Tree = {}): string {
  const folder = mkdtempSync(join(scratch, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** As `folderWith`, with the package installed there. */
export function projectWith(files: Tree = {}): string {
  const folder = folderWith(files);
  mkdirSync(join(folder, "node_modules/.bin"), { recursive: true });
  symlinkSync(packageFolder, join(folder, "node_modules/glassjar"));
  symlinkSync("../glassjar/cli.js", join(folder, "node_modules/.bin/glassjar"));
  return folder;
}

/** Class files by path. */
export function javac(
  sources: Record<string, string>,
  java: Java = 8,
  options: string[] = [],
): Record<string, Uint8Array> {
  const [from, to] = [folderWith(sources), folderWith()];
  const quickStart = "-J-XX:TieredStopAtLevel=1";
  execFileSync(tool(java, "javac"), [
    quickStart,
    "-encoding",
    "UTF-8",
    "-d",
    to,
    ...options,
    ...filesIn(from, ".java"),
  ]);
  return Object.fromEntries(
    filesIn(to, ".class").map((file) => [relative(to, file), new Uint8Array(readFileSync(file))]),
  );
}

/** A public class whose main method has this body. */
export function mainClass(body: string, name = "Main"): string {
  return `public class ${name} { public static void main(String[] args) throws Exception { ${body} } }`;
}

export function classesRunning(body: string): Record<string, Uint8Array> {
  return javac({ "Main.java": mainClass(body) });
}

export function bytesOf(content: string | Uint8Array): Uint8Array {
  return typeof content === "string" ? new TextEncoder().encode(content) : content;
}

export function zip(files: Tree, options: ZipOptions = {}): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, bytesOf(content)])), options);
}

export function under(prefix: string, files: Tree): Tree {
  return Object.fromEntries(Object.entries(files).map(([name, content]) => [prefix + name, content]));
}

export interface Ran {
  status: number | string;
  stdout: string;
  stderr: string;
}

export function command(
  program: string,
  args: string[],
  options: { cwd: string; stdin?: string; env?: NodeJS.ProcessEnv },
) {
  return new Promise<Ran>((resolve) => {
    const child = execFile(program, args, { ...options, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal ?? error.message) : 0, stdout, stderr }),
    );
    // A program need not read its input.
    child.stdin?.on("error", () => {}).end(options.stdin);
  });
}

export function cli(cwd: string, args: string[], stdin?: string): Promise<Ran> {
  return command(process.execPath, [join(packageFolder, "cli.js"), ...args], { cwd, stdin });
}
