/** The classes that a project's entries hold, and which of them hide others. */

import { type Contents, examine } from "../../api/index.ts";
import { type Entry, PLACES, type Project } from "./project.ts";

type Summary = Pick<Contents, "classes" | "mainClasses">;

export interface Shadow {
  class: string;
  /** The entry that delegation reaches first; `undefined` for the JDK. */
  by: string | undefined;
}

const summaries = new WeakMap<Entry["files"], Summary>();

/** Empty for an entry that a run would refuse: the run says why. */
export function contentsOf({ files }: Entry): Summary {
  let summary = summaries.get(files);
  if (!summary) {
    try {
      const { classes, mainClasses } = examine(files);
      summary = { classes, mainClasses };
    } catch {
      summary = { classes: [], mainClasses: [] };
    }
    summaries.set(files, summary);
  }
  return summary;
}

/** Spares a second look through a large jar that has just been examined. */
export function rememberContents({ files }: Entry, { classes, mainClasses }: Summary): void {
  summaries.set(files, { classes, mainClasses });
}

export function mainClassesOf({ entries }: Project): string[] {
  return [
    ...new Set(entries.filter(({ place }) => place !== "folder").flatMap((entry) => contentsOf(entry).mainClasses)),
  ];
}

/** For each entry, its classes that the built-in loaders will never read. */
export function shadowsOf({ entries }: Project): Map<string, Shadow[]> {
  const owners = new Map<string, string>();
  const shadows = new Map<string, Shadow[]>();
  const searched = PLACES.filter((place) => place !== "folder").flatMap((place) =>
    entries.filter((entry) => entry.place === place),
  );
  for (const entry of searched) {
    const hidden: Shadow[] = [];
    for (const { name } of contentsOf(entry).classes) {
      const owner = owners.get(name) ?? entry.name;
      if (owner !== entry.name) hidden.push({ class: name, by: owner });
      else if (name.startsWith("java.") && !entry.place.startsWith("boot")) hidden.push({ class: name, by: undefined });
      else owners.set(name, owner);
    }
    shadows.set(entry.name, hidden);
  }
  return shadows;
}
