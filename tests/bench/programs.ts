/** The programs of programs/, by the time that each reports itself, warm-up included. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { glassjar, hotspot, type Java } from "../support/jvm.ts";
import {
  best,
  classesOf,
  geometricMean,
  interleaved,
  OPTIONS,
  REPEAT,
  sourcesOf,
  table,
  times,
  type Wanted,
} from "./measure.ts";

export const PROGRAMS = readdirSync(sourcesOf("programs")).flatMap((file) => /^(\w+)\.java$/.exec(file)?.[1] ?? []);

export const jit = (wanted: Wanted) => compare("Java 25, with the JIT on both sides", 25, [], wanted);
export const interpreter = (wanted: Wanted) => compare("Java 25, with -Xint on both sides", 25, ["-Xint"], wanted);
export const java8 = (wanted: Wanted) => compare("Java 8, with the JIT, against HotSpot 25", 8, [], wanted);

/** Checks a run's checksum. */
export function reportedMs(program: string, { stdout, stderr }: { stdout: string; stderr: string }): number {
  assert.equal(
    stdout,
    readFileSync(join(sourcesOf("programs"), `${program}.expected`), "utf8"),
    `${program}: ${stdout}${stderr}`,
  );
  return Number(/^ms (\d+)$/m.exec(stderr)?.[1]);
}

async function compare(title: string, java: Java, options: string[], wanted: Wanted): Promise<void> {
  const row = table(title, "program", "HotSpot", "Glassjar", "ratio");
  const ratios = [];
  for (const program of PROGRAMS.filter(wanted)) {
    const args = [...options, "-cp", classesOf("programs", java), program];
    const [theirs, ours] = await interleaved(REPEAT, best, [
      async () => reportedMs(program, await hotspot(25, args)),
      async () => reportedMs(program, await glassjar(java, [...OPTIONS, ...args])),
    ]);
    ratios.push(ours / theirs);
    row(program, theirs, ours, times(ours / theirs));
  }
  row("geometric mean", "", "", times(geometricMean(ratios)));
}
