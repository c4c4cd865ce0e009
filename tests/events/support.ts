/** Runs the programs in `programs/`, and puts their events into lines that a test can compare at a glance. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { LoaderEvent, RunOptions, Site } from "../../www/api/index.ts";
import { glassjar } from "../api/support.ts";
import { compile, filesIn, type Java, root } from "../support/jvm.ts";

const SOURCES = join(import.meta.dirname, "programs");
const CLASSES = join(root, `build/tests/events`);

compile(8, [{ sources: SOURCES, classes: CLASSES, helpers: join(root, "tests/cases/support") }]);

export const files = Object.fromEntries(
  filesIn(CLASSES, ".class").map((file) => [relative(CLASSES, file), readFileSync(file)]),
);

export type EventOf<Kind extends LoaderEvent["kind"]> = Extract<LoaderEvent, { kind: Kind }>;

export async function eventsOf(java: Java, main: string, options: RunOptions = {}): Promise<LoaderEvent[]> {
  const events: LoaderEvent[] = [];
  const result = await glassjar.run({
    java,
    files,
    main,
    onEvent: (event) => event.kind !== "console" && events.push(event),
    ...options,
  });
  assert.equal(result.exitCode, 0, result.stderr);
  return events;
}

export function ofKind<Kind extends LoaderEvent["kind"]>(
  events: LoaderEvent[],
  kind: Kind,
  name?: string,
): EventOf<Kind>[] {
  return events.filter(
    (event): event is EventOf<Kind> => event.kind === kind && (name === undefined || event.class === name),
  );
}

/** The comment that ends the site's line, by which the programs name their lines. */
export function mark(site: Site | undefined): string | undefined {
  if (site?.file === undefined || site.line === undefined) return undefined;
  return readFileSync(join(SOURCES, site.file), "utf8").split("\n")[site.line - 1]?.split("// ")[1];
}

function asker({ by }: EventOf<"request">): string {
  switch (by.kind) {
    case "vm":
      return `the VM (${by.why})`;
    case "loader":
      return by.shortcut ? `${by.loader} (shortcut)` : by.loader;
    case "code":
      return by.via;
  }
}

/** The requests, misses, definitions and failures of one name. */
export function journey(events: LoaderEvent[], name: string): string[] {
  const steps = events.filter(
    (event) => event.class === name && ["request", "miss", "load", "error"].includes(event.kind),
  );
  return steps.map((event) =>
    event.kind === "request" ? `${asker(event)} asks ${event.loader}` : `${event.kind} ${event.loader}`,
  );
}
