/** Lays the given files out in the guest's file system, and puts each entry on its search path. */

import { GlassjarError } from "../errors.ts";
import { Budget } from "../limits.ts";
import type { CompileOptions, JavaVersion, PathEntry, Place } from "../types.ts";
import {
  declaredMainClass,
  findMainClasses,
  mainClassesOfJar,
  onlyMainClass,
  requireMainVersion,
} from "./main-class.ts";
import { cleanPath, filesOf, type Folder, tidy } from "./tidy.ts";

/** `WORKING_DIRECTORY` in src/files/. */
export const WORKING_FOLDER = "/project";
/** The home of the Java 8 runtime in the guest. */
export const JAVA_8_HOME = "/jdk8/jre";

/** The working folder or a `PathEntry`, tidied. */
export interface Unit extends Folder {
  /** The entry's name; `undefined` for the working folder. */
  entry: string | undefined;
  place: Place;
  /** Its folder in the guest. */
  home: string;
}

export function javaVersionOf({ java = 25 }: { java?: unknown }): JavaVersion {
  if (java === 8 || java === 25) return java;
  throw new GlassjarError("bad-option", `Glassjar has Java 8 and Java 25, not ${JSON.stringify(java)}.`);
}

export function readUnits(options: CompileOptions): Unit[] {
  const { files = {}, entries = [], encoding } = options;
  const [java, budget] = [javaVersionOf(options), new Budget()];
  const repeated = entries.find(({ name }, index) => entries.findIndex((other) => other.name === name) < index);
  if (repeated) throw new GlassjarError("bad-path", `Two entries are named ${repeated.name}. Rename one.`);
  return [
    { ...tidy(files, { java, encoding, budget }), entry: undefined, place: "app", home: WORKING_FOLDER },
    ...entries.map((entry, index) => readEntry(entry, index, { java, encoding, budget })),
  ];
}

export function readEntry(entry: PathEntry, index: number, options: Parameters<typeof tidy>[1]): Unit {
  const { name, place = "app", files } = entry;
  if ((place === "ext" || place === "boot-prepend") && options.java !== 8) {
    const message = `Java ${options.java} has no ${place} path. Choose Java 8, or move ${name} to another path.`;
    throw new GlassjarError("bad-option", message, { file: name, fixes: [{ kind: "java", java: 8 }] });
  }
  const folder = tidy(files, { ...options, lenient: place === "folder" });
  const path = cleanPath(name);
  let home;
  if (place === "folder") home = /^([/\\]|[a-z]:)/i.test(name) ? `/${path}` : `${WORKING_FOLDER}/${path}`;
  else {
    // The extension loader takes a folder's contents in no set order, so each entry gets a folder to itself.
    const parent = place === "ext" ? `/ext/${index + 1}` : `/${place}`;
    home = folder.jars.has(path) && !hasLooseFiles(folder) ? parent : `${parent}/${path.replaceAll(":", "_")}`;
  }
  return { ...folder, entry: name, place, home };
}

export function guestFiles(unit: Unit): [string, Uint8Array][] {
  return Array.from(new Map([...unit.originals, ...filesOf(unit)]), ([path, bytes]) => [`${unit.home}/${path}`, bytes]);
}

/** A unit's folder and jars, as entries of a search path. */
export function searchPath(unit: Unit): string[] {
  const jars = [...unit.jars.keys()];
  if (unit.entry === undefined) return [".", ...jars];
  return [
    ...(hasLooseFiles(unit) || jars.length === 0 ? [unit.home] : []),
    ...jars.map((jar) => `${unit.home}/${jar}`),
  ];
}

/** The options that put each unit on its path. `extra` ends the class path. */
export function pathOptions(units: Unit[], extra: string[]): string[] {
  const pathOf = (place: Place) => units.filter((unit) => unit.place === place).flatMap(searchPath);
  const option = (prefix: string, path: string[]) => (path.length > 0 ? [prefix + path.join(":")] : []);
  const extFolders = new Set(pathOf("ext").map((path) => path.slice(0, path.lastIndexOf("/"))));
  return [
    ...option("-Xbootclasspath/p:", pathOf("boot-prepend")),
    ...option("-Xbootclasspath/a:", pathOf("boot")),
    ...option(`-Djava.ext.dirs=${JAVA_8_HOME}/lib/ext:`, [...extFolders]),
    "-cp",
    [...pathOf("app"), ...extra].join(":"),
  ];
}

/** The end of the command line, before the program's arguments: a class, or `-jar` and a jar. */
export function launchTarget(units: Unit[], main: string | undefined, java: JavaVersion, mayUseJar: boolean): string[] {
  const onPath = units.filter((unit) => unit.place !== "folder");
  const jars = onPath.flatMap((unit) => [...unit.jars]);
  const candidates = main ? namedMainClass(onPath, main, java) : findMainClasses(onPath, java);
  const empty = onPath.flatMap((unit) => unit.sources).find(({ text }) => text.trim() === "");
  if (empty && candidates.length === 0) {
    throw new GlassjarError("empty-file", `${empty.file} is empty. Write a class with a main method in it.`, empty);
  }
  const mainClass = onlyMainClass(candidates);
  if (!onPath.some((unit) => unit.classes.has(mainClass))) {
    for (const [name, jar] of jars) requireMainVersion(name, jar, mainClass, java);
  }
  // `-jar` honours the whole manifest but drops the rest of the class path, so it suits a jar that came alone.
  const [alone] = jars.length === 1 && !onPath.some(hasLooseFiles) ? jars : [];
  const owner = onPath.find((unit) => unit.jars.size > 0);
  if (mayUseJar && alone && owner?.place === "app" && declaredMainClass(...alone) === mainClass) {
    return ["-jar", owner.entry === undefined ? alone[0] : `${owner.home}/${alone[0]}`];
  }
  return [mainClass];
}

/** The candidates, when `main` is a class's name or the name of the file that holds it. */
function namedMainClass(units: Unit[], main: string, java: JavaVersion): string[] {
  for (const { sources, classes, jars } of units) {
    const jar = jars.get(main.replace(/jar$/i, "jar"));
    if (jar) return mainClassesOfJar(main, jar, java);
    const source = sources.find(({ file }) => file === main);
    // As `java Main.java` does, prefer the file's first class.
    if (source) return [...source.mainTypes, ...source.types].slice(0, 1);
    const loose = [...classes.values()].find(({ file }) => file === main);
    if (loose) return [loose.name];
  }
  if (main.startsWith("-")) throw new GlassjarError("bad-option", `${main} is not a class name.`);
  return [main];
}

function hasLooseFiles({ sources, classes, resources }: Folder): boolean {
  return sources.length + classes.size + resources.size > 0;
}
