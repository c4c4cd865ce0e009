// Real programs, unmodified, print on Glassjar what they print on HotSpot in the same run.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";

import { chosen, compile, glassjar, hotspot, jar, type Java, javas, root, transcript } from "./support/jvm.ts";

interface Program {
  name: string;
  /** The folder of tests/programs whose sources drive it. */
  driver?: string;
  classPath: string[];
  args: string[];
  /** The file of tests/programs that it reads. */
  stdin?: string;
}

const PROGRAMS = join(root, "tests/programs");
const script = readFileSync(join(PROGRAMS, "rhino/script.rhino"), "utf8");
const LIBRARIES = ["junit4", "hamcrest", "gson", "guava", "commons-lang3"].map(jar);
const COMPILED = ["support/Asm", "support/ByteLoader", "support/Try", "reflection/annotations-generics-proxies/Main"];

const programs = (java: Java): Program[] => [
  ...Object.entries({ interpreting: "-1", "generating classes": "9" }).map(([how, level]) => ({
    name: `Rhino, ${how}`,
    classPath: [jar("rhino")],
    args: ["org.mozilla.javascript.tools.shell.Main", "-version", "200", "-opt", level, "-e", script],
  })),
  // Debian compiles H2 for Java 11.
  ...(java === 8 ? [] : [{ name: "H2", driver: "h2", classPath: [jar("h2")], args: ["Main"], stdin: "h2/script.sql" }]),
  ...["Gson", "Guava", "CommonsLang"].map((library) => ({
    name: `${library} under JUnit`,
    driver: "libraries",
    classPath: LIBRARIES,
    args: ["Main", `${library}Test`],
  })),
  {
    name: "javac",
    driver: "javac",
    classPath: [join(root, "tests/cases"), ...(java === 8 ? [join(root, ".toolchain/jdk8/lib/tools.jar")] : [])],
    args: ["Main", ...COMPILED.map((name) => `${name}.java`)],
  },
];

function compiledClassPath(java: Java, { driver, classPath }: Program): string {
  if (driver === undefined) return classPath.join(":");
  const classes = join(root, `build/tests/programs/${java}`, driver);
  compile(java, [{ sources: join(PROGRAMS, driver), classes, options: ["-cp", classPath.join(":")] }]);
  return [classes, ...classPath].join(":");
}

for (const java of javas) {
  await describe(`Java ${java}`, { concurrency: 2 }, () => {
    for (const program of programs(java)) {
      if (chosen("CASES")?.some((word) => program.name.includes(word)) === false) continue;
      void it(program.name, async (test) => {
        const args = ["-cp", compiledClassPath(java, program), ...program.args];
        const stdin = program.stdin === undefined ? "" : readFileSync(join(PROGRAMS, program.stdin));
        const expected = await hotspot(java, args, stdin);
        assert.ok(expected.status === 0 && expected.stdout !== "", expected.stdout + expected.stderr);
        const outcome = await glassjar(java, args, stdin);
        if (transcript(outcome) !== transcript(expected)) test.diagnostic(outcome.stderr.slice(0, 2000));
        assert.equal(transcript(outcome), transcript(expected));
      });
    }
  });
}
