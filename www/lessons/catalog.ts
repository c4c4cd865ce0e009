/** Reads the lessons from their folders, for the site's build and for the tests. */

import { marked } from "marked";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { JavaVersion } from "../api/types.ts";
import type { Entry } from "../page/model/project.ts";
import type { Chapter, Claims, Experiment, Lesson, LessonText } from "./lesson.ts";

const CHAPTERS: Record<Chapter, string[]> = {
  start: ["lazy-loading", "start-up"],
  phases: ["load", "verify", "prepare", "resolve", "initialize", "use", "unload"],
  loaders: ["four-loaders", "delegation", "own-string", "java-8-and-25"],
  initialization: ["passive-references", "for-name", "failed-initializer", "waiting-threads"],
  custom: ["child-first", "two-loaders", "service-loader", "hot-reload"],
};

/** A lesson's `lesson.json`. */
interface Description {
  java: JavaVersion;
  folders?: Pick<Entry, "name" | "place" | "path">[];
  /** What the tests type. */
  input?: string;
  claims: Claims;
  experiment: Experiment & { claims: Claims };
}

export interface CheckedLesson {
  lesson: Lesson;
  input: string;
  claims: Claims;
  experimentClaims: Claims;
}

export function readLessons(): CheckedLesson[] {
  return Object.entries(CHAPTERS).flatMap(([chapter, ids]) => ids.map((id) => readLesson(id, chapter as Chapter)));
}

function readLesson(id: string, chapter: Chapter): CheckedLesson {
  const home = join(import.meta.dirname, id);
  const description = JSON.parse(readText(join(home, "lesson.json"))) as Description;
  const { java, folders = [{ name: "src", place: "app" }], input = "", claims } = description;
  const { claims: experimentClaims, ...experiment } = description.experiment;
  const entries = folders.map((folder): Entry => ({
    ...folder,
    kind: "folder",
    files: readFolder(join(home, folder.name)),
  }));
  const project = { lesson: id, java, main: "", args: "", vmOptions: "", entries };
  const text = { en: readProse(join(home, "en.md")), zh: readProse(join(home, "zh.md")) };
  return { lesson: { id, chapter, project, experiment, text }, input, claims, experimentClaims };
}

function readText(path: string): string {
  return readFileSync(path, "utf8").replaceAll("\r\n", "\n");
}

function readFolder(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((item) => item.isFile());
  const paths = files.map((file) => join(file.parentPath, file.name)).toSorted();
  return Object.fromEntries(paths.map((path) => [relative(folder, path).replaceAll(sep, "/"), readText(path)]));
}

/** A title, the explanation, and the experiment under a second-level heading. */
function readProse(path: string): LessonText {
  const [, title, body, experiment] = /^# (.+)\n([^]+)\n## .+\n([^]+)$/.exec(readText(path)) ?? [];
  if (!title || !body || !experiment) throw new Error(`${path} needs a title, a body and an experiment`);
  const html = (markdown: string) => marked(markdown, { async: false });
  return { title, body: html(body), experiment: html(experiment) };
}
