/** Finds the class to start. */

import { GlassjarError } from "../errors.ts";
import type { JavaVersion } from "../types.ts";
import { checkJar, extract } from "./archive.ts";
import { type ClassSummary, classPathOf, trySummarizeClass } from "./class-file.ts";
import { requireVersion } from "./refusals.ts";
import type { Folder } from "./tidy.ts";

type Code = Pick<Folder, "sources" | "classes" | "jars">;

/** The candidates among sources and loose classes; failing that, in manifests; failing that, inside jars. */
export function findMainClasses(folders: Code[], java: JavaVersion): string[] {
  const jars = folders.flatMap((folder) => [...folder.jars]);
  const searches = [
    () => [
      ...folders.flatMap(({ sources }) => sources.flatMap((source) => source.mainTypes)),
      ...startable(
        folders.flatMap(({ classes }) => [...classes.values()]),
        java,
      ),
    ],
    () => jars.flatMap(([name, jar]) => declaredMainClass(name, jar) ?? []),
    () => jars.flatMap(([name, jar]) => startable(classesInJar(name, jar), java)),
  ];
  for (const search of searches) {
    const found = search();
    if (found.length > 0) return [...new Set(found)];
  }
  return [];
}

export function mainClassesOfJar(name: string, jar: Uint8Array, java: JavaVersion): string[] {
  return findMainClasses([{ sources: [], classes: new Map(), jars: new Map([[name, jar]]) }], java);
}

export function declaredMainClass(name: string, jar: Uint8Array): string | undefined {
  return checkJar(name, jar).get("main-class")?.replaceAll("/", ".") || undefined;
}

export function onlyMainClass(candidates: string[]): string {
  const [first, ...others] = candidates;
  if (first === undefined) {
    const message =
      "No class has a main method. Add `public static void main(String[] args)`, or the file that has it.";
    throw new GlassjarError("no-main", message);
  }
  if (others.length === 0) return first;
  const shown = candidates.slice(0, 10).join(", ") + (candidates.length > 10 ? ", …" : "");
  throw new GlassjarError("several-mains", `Several classes have a main method: ${shown}. Choose one.`, {
    fixes: candidates.map((name) => ({ kind: "main", class: name })),
  });
}

/** Refuses a jar whose class `mainClass` is too new. A jar's other classes may never load, so they are left to the VM. */
export function requireMainVersion(name: string, jar: Uint8Array, mainClass: string, java: JavaVersion): void {
  const [bytes] = extract(name, jar, (path) => path === classPathOf(mainClass)).values();
  const summary = bytes && trySummarizeClass(bytes);
  if (summary) requireVersion(name, summary.majorVersion, java);
}

export function isClassEntry(path: string): boolean {
  return path.endsWith(".class") && !path.startsWith("META-INF/") && !path.endsWith("-info.class");
}

function classesInJar(name: string, jar: Uint8Array): ClassSummary[] {
  return [...extract(name, jar, isClassEntry)].flatMap(([path, bytes]) => {
    const summary = trySummarizeClass(bytes);
    return summary && classPathOf(summary.name) === path ? [summary] : [];
  });
}

function startable(classes: ClassSummary[], java: JavaVersion): string[] {
  const classic = classes.filter(({ main }) => main === "classic");
  if (classic.length > 0 || java === 8) return classic.map(({ name }) => name);
  // An abstract class cannot start from an instance method, but its subclasses can.
  const declaring = new Set(classes.filter(({ main }) => main === "modern").map(({ name }) => name));
  const inherits = ({ superclass }: ClassSummary) =>
    declaring.has(superclass ?? "") && classes.some((other) => other.name === superclass && other.abstract);
  const heirs = classes.filter((summary) => !summary.abstract && inherits(summary));
  const inherited = new Set(heirs.map(({ superclass }) => superclass));
  return [...[...declaring].filter((name) => !inherited.has(name)), ...heirs.map(({ name }) => name)];
}
