/** Reads an example from the element's children and attributes. */

import { emptyProject, type Entry, fileKey, newFolder, PLACES, type Project } from "../page/model/project.ts";
import { readSource } from "../api/input/source.ts";

export interface Example {
  project: Project;
  /** The keys of the set-up files, which the editor does not show. */
  hidden: Set<string>;
}

export function readExample(element: HTMLElement): Example {
  const folders = new Map<string, Entry>();
  const hidden = new Set<string>();
  const blocks = [...element.querySelectorAll<HTMLElement>("pre, textarea, script")];
  for (const block of blocks.length > 0 ? blocks : [element]) {
    const text = dedent(block.textContent);
    if (!text) continue;
    const { folder: name = "src", place, file = readSource("Main.java", text).path } = block.dataset;
    const folder = folders.get(name) ?? newFolder(name);
    folders.set(name, folder);
    folder.place = PLACES.find((known) => known === place) ?? folder.place;
    // Several blocks without a public class would all be called Main.java.
    const path = Object.hasOwn(folder.files, file)
      ? file.replace(/(\.\w+)?$/, `${Object.keys(folder.files).length + 1}$1`)
      : file;
    folder.files[path] = text;
    if (block !== element && block.hidden) hidden.add(fileKey({ entry: name, path }));
  }
  return { project: { ...emptyProject(25, [...folders.values()]), ...readOptions(element) }, hidden };
}

export function readOptions(element: HTMLElement): Omit<Project, "entries"> {
  const attribute = (name: string) => element.getAttribute(name) ?? "";
  return {
    java: attribute("java") === "8" ? 8 : 25,
    main: attribute("main"),
    args: attribute("args"),
    vmOptions: attribute("vm-options"),
  };
}

/** Takes away the indentation that the code has only because of where it stands in the HTML. */
function dedent(code: string): string {
  const text = code.replace(/^\s*\n/, "").trimEnd();
  const indent = Math.min(...Array.from(text.matchAll(/^[ \t]*(?=\S)/gm), ([spaces]) => spaces.length));
  return text && text.replace(new RegExp(`^[ \\t]{0,${indent}}`, "gm"), "");
}
