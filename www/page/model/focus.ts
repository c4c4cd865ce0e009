/** What the user is looking at in a run: a moment, a class, and the filters. All panels follow it. */

import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { LoaderEvent } from "../../api/types.ts";
import type { Session } from "./session.ts";
import { type ClassRecord, indexAt, journeyOf, recordOf, type Step } from "./trace.ts";

export class Focus {
  readonly #session: ReadonlySignal<Session | undefined>;
  /** The sequence number up to which the run is shown; `undefined` for all of it. */
  readonly cursor = signal<number | undefined>(undefined);
  readonly showsJdk = signal(false);
  readonly search = signal("");
  readonly kind = signal<LoaderEvent["kind"] | "">("");
  readonly #chosen = signal<ClassRecord | undefined>(undefined);
  /** A choice outlives its run, so that the effect of an edit on that class is seen at once. */
  #carriedName: string | undefined;

  constructor(session: ReadonlySignal<Session | undefined>) {
    this.#session = session;
  }

  /** The session, boxed anew each time it grows. */
  readonly #grown = computed(() => ({ session: this.#session.value, ...this.#session.value?.recorded.value }));

  /** The events that pass the filters. */
  readonly steps = computed((): Step[] => {
    const { trace } = this.#grown.value;
    const [matches, kind] = [this.#matcher(), this.kind.value];
    const all = (this.showsJdk.value ? trace?.steps : trace?.ownSteps) ?? [];
    return all.filter(({ event }) => (!kind || event.kind === kind) && matches(event.class, event.loader));
  });

  /** The timeline's rows: the program's classes, those of them that nothing asked for, then the JDK's. */
  readonly rows = computed((): ClassRecord[] => {
    const { session } = this.#grown.value;
    if (!session || session.trace.steps.length === 0) return [];
    const { trace, declared } = session;
    const isOwn = (record: ClassRecord) => !record.jdk || declared.get(record.name)?.isInJar === false;
    const untouched = [...declared.values()]
      .filter(({ record, isInJar }) => (!isInJar || this.search.value !== "") && trace.named(record.name).length === 0)
      .map(({ record }) => record);
    const jdk = this.showsJdk.value ? trace.classes.filter((record) => !isOwn(record)) : [];
    const [matches, kind] = [this.#matcher(), this.kind.value];
    const hasKind = ({ first, journey }: ClassRecord) =>
      !kind || first[kind] || journey?.hops.some(({ event }) => event.kind === kind);
    return [...trace.classes.filter(isOwn), ...untouched, ...jdk].filter(
      (row) => matches(row.name, row.loader) && hasKind(row),
    );
  });

  /** The event at the cursor, or the one at which the VM is paused. */
  readonly step = computed((): Step | undefined => {
    const [session, cursor] = [this.#session.value, this.cursor.value];
    if (cursor === undefined) return session?.pausedAt.value;
    return this.steps.value[indexAt(this.steps.value, cursor)];
  });

  readonly record = computed((): ClassRecord | undefined => {
    const { session } = this.#grown.value;
    const [chosen, step] = [this.#chosen.value, this.step.value];
    if (!session) return undefined;
    const current = (name: string) => session.trace.named(name).at(-1) ?? session.declared.get(name)?.record;
    if (chosen) return chosen.journey ? chosen : (current(chosen.name) ?? chosen);
    if (step) return recordOf(step);
    const rows = this.rows.value;
    const carried = this.#carriedName !== undefined && rows.length > 0 ? current(this.#carriedName) : undefined;
    return (
      rows.find(({ first, jdk }) => first.error && !jdk) ??
      carried ??
      rows.findLast(({ loader, jdk }) => loader && !jdk)
    );
  });

  /** The request that the loader tree shows. */
  readonly journey = computed(() => {
    const [step, record] = [this.step.value, this.record.value];
    return (step && recordOf(step) === record ? journeyOf(step) : undefined) ?? record?.journey;
  });

  choose(record: ClassRecord): void {
    batch(() => {
      this.#chosen.value = record;
      this.cursor.value = undefined;
    });
  }

  moveTo(seq: number | undefined): void {
    batch(() => {
      this.#chosen.value = undefined;
      this.cursor.value = seq;
    });
  }

  /** For a new run of the same project. */
  rewind(): void {
    this.#carriedName = this.#chosen.value?.name ?? this.#carriedName;
    this.moveTo(undefined);
  }

  clear(): void {
    this.#carriedName = undefined;
    this.moveTo(undefined);
  }

  #matcher(): (name: string, loader?: string) => boolean {
    const wanted = this.search.value.trim().toLowerCase();
    return (name, loader) => !wanted || name.toLowerCase().includes(wanted) || loader?.toLowerCase() === wanted;
  }
}
