// Runs every lesson, and its experiment, on Glassjar and on HotSpot, and checks what it claims.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import type { CompileResult, LoaderEvent } from "../www/api/types.ts";
import { readLessons } from "../www/lessons/catalog.ts";
import { type Claims, withExperiment } from "../www/lessons/lesson.ts";
import { guestName, isSource, type Project, runOptions } from "../www/page/model/project.ts";
import { folderWith, glassjar, under } from "./api/support.ts";
import { tool } from "./support/jvm.ts";

/** HotSpot does not notice a deadlock, so it is taken to hang after this long. */
const HANG_MS = 5000;

type Seen = Pick<LoaderEvent, "kind" | "class"> & { loader?: string };

function matches(claim: string, event: Seen): boolean {
  const [kind, name, loader] = claim.split(" ");
  const simpleLoader = event.loader?.replace(/^.*\.|#\d+$/g, "");
  return (
    event.kind === kind &&
    (name === "*" || event.class === name) &&
    (!loader || !simpleLoader || loader === simpleLoader)
  );
}

function checkEvents(seen: Seen[], expected: string[], never: string[]): void {
  let from = 0;
  for (const claim of expected) {
    from = seen.findIndex((event, index) => index >= from && matches(claim, event)) + 1;
    assert.ok(from > 0, `"${claim}" is missing, or out of order in: ${expected.join(", ")}`);
  }
  for (const claim of never) assert.ok(!seen.some((event) => matches(claim, event)), `"${claim}" happened`);
}

function checkOutput(claims: Claims, stdout: string, stderr: string): void {
  if (claims.errorOutput) assert.ok(stderr.includes(claims.errorOutput), stderr);
  else assert.equal(stderr, "");
  assert.equal(stdout, claims.output.map((line) => `${line}\n`).join(""));
}

async function checkOnGlassjar(project: Project, input: string, claims: Claims): Promise<CompileResult | undefined> {
  const events: LoaderEvent[] = [];
  let compiled: CompileResult | undefined;
  const { outcome, stdout, stderr, diagnostics, problem } = await glassjar.run({
    ...runOptions(project),
    stdin: input,
    onEvent: (event) => event.kind !== "console" && events.push(event),
    onCompiled: (result) => (compiled = result),
  });
  assert.deepEqual(
    diagnostics.map(({ message }) => message),
    [],
  );
  assert.equal(outcome, claims.deadlock ? "deadlock" : "exited", problem?.message);
  checkOutput(claims, stdout, stderr);
  checkEvents(events, claims.events ?? [], claims.never ?? []);
  return compiled;
}

/** HotSpot confirms the output, and the claims about loading. */
function checkOnHotSpot(project: Project, compiled: CompileResult | undefined, input: string, claims: Claims): void {
  const home = (entry: Project["entries"][number]) =>
    entry.place === "folder" ? guestName(entry) : `${entry.place}/${entry.name}`;
  const trees = project.entries.map((entry) => {
    const resources = Object.entries(entry.files).filter(([path]) => !isSource(path));
    return under(`${home(entry)}/`, { ...Object.fromEntries(resources), ...compiled?.entries[guestName(entry)] });
  });
  const path = (place: string) =>
    project.entries
      .filter((entry) => entry.place === place)
      .map(home)
      .join(":");
  const options = [
    ...(path("boot") ? [`-Xbootclasspath/a:${path("boot")}`] : []),
    ...(path("ext") ? ["-Djava.ext.dirs=ext"] : []),
    ...["-verbose:class", "-cp", path("app"), "Main"],
  ];
  const cwd = folderWith(Object.fromEntries(trees.flatMap((tree) => Object.entries(tree))));
  const timeout = claims.deadlock ? HANG_MS : undefined;
  const { stdout, stderr, signal } = spawnSync(tool(project.java, "java"), options, {
    cwd,
    input,
    timeout,
    killSignal: "SIGKILL",
    encoding: "utf8",
  });
  assert.equal(signal !== null, claims.deadlock ?? false);

  const loads = Array.from(stdout.matchAll(/\[(?:Loaded|class,load *\]) (\S+)/g), ([, name = ""]): Seen => ({
    kind: "load",
    class: name,
  }));
  checkOutput(claims, stdout.replace(/\[(Opened|Path|Loaded|Unloading|[\d.]+s\]).*\n/g, ""), stderr);
  const aboutLoading = (all: string[] = []) => all.filter((claim) => claim.startsWith("load "));
  // Its log does not name loaders.
  checkEvents(
    loads,
    aboutLoading(claims.events),
    aboutLoading(claims.never).filter((claim) => claim.split(" ").length === 2),
  );
}

for (const { lesson, input, claims, experimentClaims } of readLessons()) {
  const variants = [
    [lesson.id, lesson.project, claims],
    [`${lesson.id}, after its experiment`, withExperiment(lesson.project, lesson.experiment), experimentClaims],
  ] as const;
  for (const [name, project, expected] of variants) {
    test(`lesson ${name}`, async () => {
      assert.ok(project, "the experiment does not fit the lesson's code");
      checkOnHotSpot(project, await checkOnGlassjar(project, input, expected), input, expected);
    });
  }
}
