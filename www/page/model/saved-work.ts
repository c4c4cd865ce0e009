/** Keeps each piece of work in IndexedDB. A tab that finds its work changed by another saves a copy instead. */

import { createStore, del, get, promisifyRequest, values } from "idb-keyval";
import type { Project } from "./project.ts";
import { FORMAT_VERSION, readProject } from "./stored.ts";

interface Stored {
  version: number;
  id: string;
  /** New with each write. */
  revision: string;
  savedAt: number;
  project: Project;
}

export type SavedProject = Pick<Stored, "id" | "savedAt" | "project">;

const store = createStore("glassjar", "work");
const randomId = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** One piece of work, as this tab knows it. */
export class Draft {
  id = randomId();
  #revision: string | undefined;

  /** `undefined` if there is no such work. Throws `UnreadableProject`. */
  static async open(id: string): Promise<{ draft: Draft; project: Project } | undefined> {
    const stored = await get<Stored>(id, store);
    if (!stored) return undefined;
    const draft = new Draft();
    [draft.id, draft.#revision] = [id, stored.revision];
    return { draft, project: readProject(stored.version, stored.project) };
  }

  /** Reads and writes in one transaction, so that no other tab comes between. */
  save(project: Project): Promise<void> {
    return store("readwrite", (work) => {
      const reading = work.get(this.id) as IDBRequest<Stored | undefined>;
      reading.onsuccess = () => {
        if (reading.result && reading.result.revision !== this.#revision) this.id = randomId();
        const revision = (this.#revision = randomId());
        work.put(
          { version: FORMAT_VERSION, id: this.id, revision, savedAt: Date.now(), project } satisfies Stored,
          this.id,
        );
      };
      return promisifyRequest(work.transaction);
    });
  }
}

/** Newest first. Work from a newer Glassjar is left alone. */
export async function listSavedWork(): Promise<SavedProject[]> {
  const all = await values<Stored>(store);
  return all.filter(({ version }) => version === FORMAT_VERSION).toSorted((a, b) => b.savedAt - a.savedAt);
}

export function deleteSavedWork(id: string): Promise<void> {
  return del(id, store);
}
