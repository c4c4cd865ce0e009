/** The page's state around its workspace: where the project came from, saving it, and what the user is told. */

import { batch, computed, signal } from "@preact/signals";
import { toProblem } from "../../api/errors.ts";
import { editedFile, type Lesson, withExperiment } from "../../lessons/lesson.ts";
import { contentsOf } from "../model/contents.ts";
import { emptyProject, newFolder, type Project, textOf } from "../model/project.ts";
import { Draft } from "../model/saved-work.ts";
import { fromShareToken, UnreadableProject } from "../model/stored.ts";
import { type Intake, readUploads, takeIn, type Uploads, withIntake } from "../model/uploads.ts";
import { Workspace } from "../model/workspace.ts";
import type { Text } from "../text/index.ts";
import { remembered } from "./preferences.ts";

export interface Notice {
  say: (text: Text) => string;
  undo?: () => void;
}

const STARTER = `public class Main {
    public static void main(String[] args) {
        System.out.println("Hello from " + Main.class.getClassLoader());
    }
}
`;

/** Rewriting large uploads at each keystroke would make typing slow. */
const SLOW_SAVE = { bytes: 1 << 20, delayMs: 500 };

export class Playground {
  readonly lessons: Lesson[];
  readonly workspace = new Workspace(emptyProject(25));
  readonly sidebar = signal<"lesson" | "files">("lesson");
  readonly notice = signal<Notice | undefined>(undefined);
  readonly refused = signal<Pick<Intake, "problems" | "undecoded" | "unreadable"> | undefined>(undefined);
  /** Rises with each project that is opened. */
  readonly opening = signal(0);
  readonly lesson = computed(() => this.lessons.find(({ id }) => id === this.workspace.project.value.lesson));
  #draft = new Draft();
  /** The project as it was opened or last saved. */
  #saved: Project | undefined;
  #saveTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(lessons: Lesson[]) {
    this.lessons = lessons;
  }

  /** Opens what the address names; failing that, this tab's last project, any tab's, or the first lesson. */
  async start(): Promise<void> {
    if (!(await this.#openPlace(location.hash.slice(1))) && !(await this.#openPlace(remembered.get("place") ?? ""))) {
      this.openLesson(this.lessons[0]);
    }
    this.workspace.project.subscribe((project) => this.#scheduleSave(project));
    addEventListener("hashchange", () => void this.#openPlace(location.hash.slice(1)));
    document.addEventListener("visibilitychange", () => this.#save());
  }

  openLesson(lesson: Lesson | undefined): void {
    if (lesson) this.#open(lesson.project, `lesson=${lesson.id}`);
  }

  openNew(): void {
    this.#open(emptyProject(this.workspace.project.value.java, [newFolder("src", { "Main.java": STARTER })]), "new");
  }

  async openSaved(id: string): Promise<boolean> {
    const saved = await Draft.open(id);
    if (saved) this.#open(saved.project, `work=${id}`, saved.draft);
    return saved !== undefined;
  }

  /** Makes a change that the notice offers to take back. */
  changeWithUndo(project: Project, say: Notice["say"]): void {
    const before = this.workspace.project.value;
    this.workspace.project.value = project;
    this.notice.value = { say, undo: () => (this.workspace.project.value = before) };
  }

  tryExperiment(): void {
    const { workspace } = this;
    const experiment = this.lesson.value?.experiment;
    const changed = experiment && withExperiment(workspace.project.value, experiment);
    if (!changed) return;
    const file = editedFile(experiment);
    // What one click brings back is not worth a place among the saved work.
    if (workspace.project.value === this.lesson.value?.project) this.#saved = changed;
    workspace.project.value = changed;
    if (file)
      workspace.open(
        file,
        textOf(changed, file)
          ?.split(experiment.edit?.replace ?? "", 1)[0]
          ?.split("\n").length,
      );
    if (file && experiment.live && workspace.session.value?.isLive) void this.recompile(file.entry);
    else workspace.run();
  }

  async recompile(entry: string): Promise<void> {
    if (await this.workspace.recompile(entry)) this.notice.value = { say: (text) => text.editor.recompiled(entry) };
  }

  /** Settles once the files that are being read have joined the project. */
  adding: Promise<void> = Promise.resolve();

  addFiles(files: Promise<[string, File][]>): void {
    this.adding = this.adding.then(async () => {
      try {
        this.addUploads(await readUploads(await files));
      } catch (error) {
        this.refused.value = { problems: [toProblem(error)], undecoded: new Map(), unreadable: new Map() };
      }
    });
  }

  addUploads(uploads: Uploads, encoding?: string): void {
    const intake = takeIn(uploads, encoding);
    const { problems, entries, loose, mainClasses } = intake;
    this.refused.value = problems.length > 0 ? intake : undefined;
    const count = [loose, ...entries.map(({ files }) => files)].reduce(
      (sum, files) => sum + Object.keys(files).length,
      0,
    );
    if (count === 0) return;
    const project = this.workspace.project.value;
    const isProgram = mainClasses.length > 0 || entries.some((entry) => contentsOf(entry).mainClasses.length > 0);
    batch(() => {
      // A program of the user's own takes the place of an untouched lesson, rather than mixing with it.
      if (isProgram && project.entries === this.lesson.value?.project.entries)
        this.#open({ ...project, lesson: undefined, entries: [] }, "new");
      this.changeWithUndo(withIntake(this.workspace.project.value, intake), (text) => text.files.added(count));
      this.sidebar.value = "files";
    });
  }

  /** Puts files into a plain folder exactly as they are. */
  keepForLoader(files: Uploads): void {
    const entries = [{ ...newFolder("data", Object.fromEntries(files)), place: "folder" as const }];
    const project = withIntake(this.workspace.project.value, { entries, loose: {}, mainClasses: [] });
    this.changeWithUndo(project, (text) => text.files.added(files.size));
    [this.refused.value, this.sidebar.value] = [undefined, "files"];
  }

  async #openPlace(place: string): Promise<boolean> {
    const [kind, value = ""] = place.split("=");
    const lesson = kind === "lesson" ? this.lessons.find(({ id }) => id === value) : undefined;
    try {
      if (kind === "work") return await this.openSaved(value);
      if (kind === "share") this.#openShared(value);
      else if (kind === "new") this.openNew();
      else this.openLesson(lesson);
      return kind === "share" || kind === "new" || lesson !== undefined;
    } catch (error) {
      // Anything else is storage that cannot be read, and saving will say so.
      if (error instanceof UnreadableProject) this.notice.value = { say: (text) => text.work.unreadable[error.reason] };
      return false;
    }
  }

  #openShared(token: string): void {
    const { project, leftOut } = fromShareToken(token);
    this.#open(project, `share=${token}`);
    const missing = (text: Text) =>
      leftOut.length > 0 ? ` ${text.share.missing(leftOut.slice(0, 10).join(", "))}` : "";
    this.notice.value = { say: (text) => text.share.opened + missing(text) };
  }

  #open(project: Project, place: string, draft = new Draft()): void {
    this.#save();
    [this.#draft, this.#saved] = [draft, project];
    batch(() => {
      this.workspace.load(project);
      this.sidebar.value = this.lesson.value ? "lesson" : "files";
      this.opening.value++;
      if (this.notice.value?.undo) this.notice.value = undefined;
    });
    this.#remember(place);
  }

  /** Saved work means nothing to another browser, so only lessons and shared projects show in the address. */
  #remember(place: string): void {
    remembered.set("place", place);
    history.replaceState(null, "", /^(lesson|share)=/.test(place) ? `#${place}` : location.pathname + location.search);
  }

  #scheduleSave({ entries }: Project): void {
    const bytes = entries.flatMap(({ files }) => Object.values(files)).reduce((sum, { length }) => sum + length, 0);
    clearTimeout(this.#saveTimer);
    if (bytes < SLOW_SAVE.bytes) this.#save();
    else this.#saveTimer = setTimeout(() => this.#save(), SLOW_SAVE.delayMs);
  }

  #save(): void {
    const [project, draft] = [this.workspace.project.peek(), this.#draft];
    if (!this.#saved || project === this.#saved) return;
    this.#saved = project;
    this.#remember(`work=${draft.id}`);
    draft.save(project).then(
      () => draft === this.#draft && this.#remember(`work=${draft.id}`),
      () => (this.notice.value = { say: (text) => text.work.notSaved }),
    );
  }
}
