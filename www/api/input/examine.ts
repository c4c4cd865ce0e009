import type { CompileOptions, Contents, Files } from "../types.ts";
import { listArchive } from "./archive.ts";
import { findMainClasses, isClassEntry } from "./main-class.ts";
import { filesOf, type Folder, tidy } from "./tidy.ts";

/** What a set of files holds, once it is tidied as a run would tidy it. Needs no runtime. */
export function examine(files: Files, options: Pick<CompileOptions, "java" | "encoding"> = {}): Contents {
  const { java = 25, encoding } = options;
  const folder = tidy(files, { java, encoding });
  return {
    classes: classesOf(folder),
    mainClasses: findMainClasses([folder], java),
    files: Object.fromEntries(filesOf(folder)),
  };
}

export function classesOf({ sources, classes, jars }: Folder): Contents["classes"] {
  const inJar = ([file, jar]: [string, Uint8Array]) =>
    listArchive(file, jar)
      .filter(({ name }) => isClassEntry(name))
      .map(({ name }) => ({ name: name.slice(0, -".class".length).replaceAll("/", "."), file }));
  return [
    ...sources.flatMap(({ types, file }) => types.map((name) => ({ name, file }))),
    ...Array.from(classes.values(), ({ name, file }) => ({ name, file })),
    ...[...jars].flatMap(inJar),
  ];
}
