import type { JavaVersion, Place } from "../api/types.ts";
import { type FileRef, type Project, textOf, withFile } from "../page/model/project.ts";
import type { Language } from "../page/text/index.ts";

export type Chapter = "start" | "phases" | "loaders" | "initialization" | "custom";

export interface Lesson {
  id: string;
  chapter: Chapter;
  project: Project;
  experiment: Experiment;
  text: Record<Language, LessonText>;
}

/** `body` and `experiment` are HTML, made at build time from the lesson's own Markdown. */
export interface LessonText {
  title: string;
  body: string;
  experiment: string;
}

/** The one change that a lesson invites. */
export interface Experiment {
  /** `file` is a folder's name and a path in it. */
  edit?: { file: string; find: string; replace: string };
  move?: { name: string; place: Place };
  java?: JavaVersion;
  /** The edit is meant for a program that is still running. */
  live?: boolean;
}

/** What a run must show. An event is `kind class [loader]`; `*` is any class, and a custom loader needs no number. */
export interface Claims {
  /** All of standard output, by line. */
  output: string[];
  /** A part of standard error. */
  errorOutput?: string;
  deadlock?: boolean;
  /** These happen, in this order. */
  events?: string[];
  never?: string[];
}

export function editedFile({ edit }: Experiment): FileRef | undefined {
  const [entry, ...path] = edit?.file.split("/") ?? [];
  return entry === undefined ? undefined : { entry, path: path.join("/") };
}

/** `undefined` when the change has been made already, or no longer fits the code. */
export function withExperiment(project: Project, experiment: Experiment): Project | undefined {
  const { edit, move, java } = experiment;
  const file = editedFile(experiment);
  if (edit && file) {
    const text = textOf(project, file);
    const isDone = edit.replace.includes(edit.find) && text?.includes(edit.replace);
    return text?.includes(edit.find) && !isDone
      ? withFile(project, file, text.replace(edit.find, edit.replace))
      : undefined;
  }
  if (move) {
    const entry = project.entries.find(({ name, place }) => name === move.name && place !== move.place);
    return (
      entry && { ...project, entries: [...project.entries.filter((other) => other !== entry), { ...entry, ...move }] }
    );
  }
  return java && java !== project.java ? { ...project, java } : undefined;
}
