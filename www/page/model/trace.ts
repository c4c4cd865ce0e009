/** A run's loader events, sorted as they arrive into loaders, classes and the journeys of requests. */

import { limits } from "../../api/limits.ts";
import type { LoaderEvent, Site } from "../../api/types.ts";

export const PHASES = ["load", "verify", "prepare", "resolve", "initialize", "use", "unload"] as const;
export type TimelinePhase = (typeof PHASES)[number];

type Kind = LoaderEvent["kind"];

export type Step<K extends Kind = Kind> = StepOf<Extract<LoaderEvent, { kind: K }>>;

interface StepOf<Event> {
  event: Event;
  /** Its place among the events of the program's own classes, from 1; 0 for the JDK's. */
  number: number;
  subject: ClassRecord | Journey | undefined;
}

/** One request for a name, from loader to loader until it is answered. */
export interface Journey {
  hops: Step<"request" | "miss" | "load">[];
  record: ClassRecord;
}

/** A class, or a name that no loader has defined. */
export interface ClassRecord {
  name: string;
  /** The defining loader. */
  loader?: string;
  classId?: number;
  jdk: boolean;
  /** The first event of each kind. */
  first: { [K in Kind]?: Step<K> };
  /** The request that loaded it, or else the latest that failed to. */
  journey?: Journey;
}

export interface LoaderRecord {
  name: string;
  className: string;
  parent: string | undefined;
  searchPath: string[];
  seq: number;
  classes: ClassRecord[];
  unloadedAt?: number;
}

export class Trace {
  readonly steps: Step[] = [];
  /** The steps about the program's own classes. */
  readonly ownSteps: Step[] = [];
  readonly classes: ClassRecord[] = [];
  readonly loaders = new Map<string, LoaderRecord>();
  /** Events past the limit, which were counted and let go. */
  dropped = 0;
  readonly #byName = new Map<string, ClassRecord[]>();
  readonly #byId = new Map<number, ClassRecord>();
  /** By thread and name. */
  readonly #journeys = new Map<string, Journey>();

  add(event: LoaderEvent): void {
    if (this.steps.length >= limits.keptEvents) {
      this.dropped++;
      return;
    }
    const isOwn = !event.jdk && !(event.kind === "loader" && isBuiltIn(event.loader));
    const step: Step = { event, number: isOwn ? this.ownSteps.length + 1 : 0, subject: undefined };
    this.steps.push(step);
    if (isOwn) this.ownSteps.push(step);
    if (event.kind === "loader") {
      const { loader: name, class: className, parent, searchPath, seq } = event;
      this.loaders.set(name, {
        name,
        className,
        parent,
        searchPath,
        seq,
        classes: this.loaders.get(name)?.classes ?? [],
      });
    } else if (event.kind === "request" || event.kind === "miss") this.#travel(step as Step<"request" | "miss">);
    else if (event.kind === "load") this.#define(step as Step<"load">);
    else this.#advance(step);
  }

  /** Every class of that name, oldest first. */
  named(name: string): ClassRecord[] {
    return this.#byName.get(name) ?? [];
  }

  /** The class that the name meant at the time of an event. */
  find(name: string, seq: number, loader?: string): ClassRecord | undefined {
    const records = this.named(name);
    const earlier = ({ first }: ClassRecord) => (first.load?.event.seq ?? Infinity) <= seq;
    return records.find((record) => loader && record.loader === loader) ?? records.findLast(earlier) ?? records[0];
  }

  #create({ class: name, jdk }: LoaderEvent): ClassRecord {
    const record: ClassRecord = { name, jdk: jdk ?? false, first: {} };
    this.classes.push(record);
    const namesakes = this.#byName.get(name);
    if (namesakes) namesakes.push(record);
    else this.#byName.set(name, [record]);
    return record;
  }

  #undefined(event: LoaderEvent): ClassRecord {
    const latest = this.named(event.class).at(-1);
    return latest && latest.loader === undefined ? latest : this.#create(event);
  }

  #travel(step: Step<"request" | "miss">): void {
    const { event } = step;
    let journey = this.#journeys.get(journeyKey(event));
    if (!journey || (event.kind === "request" && event.by.kind !== "loader")) {
      journey = { hops: [], record: this.named(event.class).at(-1) ?? this.#create(event) };
      this.#journeys.set(journeyKey(event), journey);
      if (journey.record.loader === undefined) journey.record.journey = journey;
    }
    journey.hops.push(step);
    step.subject = journey;
  }

  #define(step: Step<"load">): void {
    const { event } = step;
    const record = Object.assign(this.#undefined(event), {
      loader: event.loader,
      classId: event.classId,
      jdk: event.jdk ?? false,
    });
    record.first = { load: step };
    if (event.classId !== undefined) this.#byId.set(event.classId, record);
    this.loaders.get(event.loader)?.classes.push(record);
    const journey = this.#journeys.get(journeyKey(event)) ?? { hops: [], record };
    this.#journeys.delete(journeyKey(event));
    journey.hops.push(step);
    journey.record = record;
    step.subject = record.journey = journey;
  }

  #advance(step: Step): void {
    const { event } = step;
    const defined = event.classId === undefined ? undefined : this.#byId.get(event.classId);
    const record = defined ?? this.#undefined(event);
    Object.assign(record.first, { [event.kind]: record.first[event.kind] ?? step });
    step.subject = record;
    const loader = event.kind === "unload" && this.loaders.get(event.loader);
    // A hidden class may leave before its loader does.
    if (loader && !event.class.includes("/")) loader.unloadedAt ??= event.seq;
  }
}

const journeyKey = (event: LoaderEvent): string => `${event.thread}\0${event.class}`;

export const isBuiltIn = (loader: string): boolean => !loader.includes("#");

export function recordOf({ subject }: Step): ClassRecord | undefined {
  return subject && "hops" in subject ? subject.record : subject;
}

export function journeyOf({ subject }: Step): Journey | undefined {
  return subject && "hops" in subject ? subject : undefined;
}

export function siteOf(event: LoaderEvent): Site | undefined {
  if (event.kind === "request") return event.by.kind === "loader" ? undefined : event.by.site;
  return "site" in event ? event.site : undefined;
}

/** The index of the last of `steps` at or before `seq`, or -1. */
export function indexAt(steps: Step[], seq: number): number {
  let [low, high] = [0, steps.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((steps[middle]?.event.seq ?? Infinity) <= seq) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
