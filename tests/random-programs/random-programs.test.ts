/**
 * Random programs must print the same interpreted, compiled and on HotSpot.
 *
 *     SEEDS=100-199 JAVA=25 MODES=default,comp node --test tests/random-programs/random-programs.test.ts
 *
 * Sources and classes stay in build/random-programs/, so a failure can be run again by hand.
 */

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { chosen, compile, glassjar, hotspot, type Java, javas, root, transcript } from "../support/jvm.ts";
import { randomProgram } from "./program.ts";

const MODES = { int: ["-Xint"], default: [], comp: ["-Xcomp"], gc: ["-Xcomp", "-XX:+StressGC"] };
const modes = Object.entries(MODES).filter(([name]) => chosen("MODES")?.includes(name) ?? true);

for (const java of javas) {
  const [first = 0, last = first] = (process.env.SEEDS ?? (java === 25 ? "1-4" : "5-6")).split("-").map(Number);
  const programs = Array.from({ length: last - first + 1 }, (_, index) => writeProgram(java, first + index));
  compile(java, programs);

  await describe(`random programs on Java ${java}`, { concurrency: 2 }, () => {
    for (const { className, classes, expectedFile } of programs) {
      it(className, async () => {
        const args = ["-cp", classes, className];
        // HotSpot's own compilers drop the messages and traces of frequent exceptions.
        if (!existsSync(expectedFile)) writeFileSync(expectedFile, transcript(await hotspot(java, ["-Xint", ...args])));
        const expected = readFileSync(expectedFile, "utf8").split("\n");
        assert.equal(expected.at(-2), "exit 0");
        for (const [, options] of modes) {
          const outcome = await glassjar(java, [...options, ...args]);
          const lines = transcript(outcome).split("\n");
          const missing = expected.find((line, index) => line !== lines[index]);
          const command = ["glassjar", "--java", java, ...options, ...args].join(" ");
          assert.equal(missing, undefined, `${command} does not print "${missing}"\n${outcome.stderr.slice(0, 2000)}`);
        }
      });
    }
  });
}

/** Keeps the classes and HotSpot's output for as long as the seed gives the same source. */
function writeProgram(java: Java, seed: number) {
  const { className, source } = randomProgram(seed);
  const folder = join(root, "build/random-programs", `${seed}-${java}`);
  const sources = join(folder, "src");
  const file = join(sources, `${className}.java`);
  if (!existsSync(file) || readFileSync(file, "utf8") !== source) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(sources, { recursive: true });
    writeFileSync(file, source);
  }
  return { className, sources, classes: join(folder, "classes"), expectedFile: join(folder, "expected.txt") };
}
