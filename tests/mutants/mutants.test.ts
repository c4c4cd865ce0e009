// Damaged class files are defined, linked and run on HotSpot and on Glassjar. docs/verification.md has the figures.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { chosen, compile, glassjar, hotspot, type Java, javas, root } from "../support/jvm.ts";

/** `MUTANTS=first,end` chooses others. */
const [FIRST = 0, END = 10_000] = chosen("MUTANTS")?.map(Number) ?? [];

/** The status with which the driver gives up on a mutant that loops. */
const ENDLESS = 3;

interface Mutant {
  damage: string;
  verdict: string;
  message: string;
  loaded: string;
  result: string;
  /** What the VM said, if this mutant ended it. */
  crash?: string;
}

function build(java: Java): { driver: string; seeds: string[] } {
  const at = (name: string): { sources: string; classes: string } => ({
    sources: join(import.meta.dirname, name),
    classes: join(root, `build/tests/mutants/${java}`, name),
  });
  const driver = { ...at("driver"), helpers: join(root, "tests/cases/support") };
  const seeds = (java === 8 ? ["seeds"] : ["seeds", "seeds-25"]).map(at);
  compile(java, [driver, ...seeds.map((each) => Object.assign(each, { options: ["-g", "-parameters"] }))]);
  return { driver: driver.classes, seeds: seeds.map((each) => each.classes) };
}

/** Starts the VM again after each mutant that ends it. */
async function runAll(vm: typeof hotspot, java: Java, options: string[], done: Mutant[] = []): Promise<Mutant[]> {
  if (FIRST + done.length >= END) return done;
  const { driver, seeds } = build(java);
  const range = [FIRST + done.length, END].map(String);
  // A program can read what is on its class path.
  const path = [driver, ...seeds].join(":");
  const { stdout, stderr, status } = await vm(java, [...options, "-cp", path, "Mutants", ...range, ...seeds]);
  const lines = stdout.split("\n").filter((line) => /^\d+\t/.test(line));
  assert.ok(lines.length > 0, stdout + stderr);
  const mutants = lines.map((line, index): Mutant => {
    const [number = "", damage = "", verdict = "", message = "", loaded = "", result = ""] = line.split("\t");
    const mutant = { damage: `${number} ${damage}`, verdict, message, loaded, result };
    const crashed = index === lines.length - 1 && status !== 0 && status !== ENDLESS;
    return crashed ? Object.assign(mutant, { crash: `exit ${status}: ${stderr.slice(0, 600)}` }) : mutant;
  });
  return runAll(vm, java, options, [...done, ...mutants]);
}

/** HotSpot verifies methods in the order of their names' addresses, so only the set of classes is fixed. */
const sorted = (list: string): string => list.slice(1, -1).split(", ").toSorted().join(" ");

/** Each aspect, and the share of mutants in which it must agree. */
const ASPECTS: [name: string, share: number, of: (mutant: Mutant) => string][] = [
  ["acceptance", 0.999, (mutant) => String(mutant.verdict === "accepted")],
  ["verdict", 0.995, (mutant) => mutant.verdict],
  ["message", 0.96, (mutant) => mutant.message],
  ["classes loaded", 0.99, (mutant) => (mutant.verdict === "accepted" ? sorted(mutant.loaded) : "")],
  ["result", 0.99, (mutant) => mutant.result],
];

for (const java of javas) {
  await test(`mutants fare on Java ${java} as they do on HotSpot`, async (context) => {
    const quietCrashes = ["-XX:+SuppressFatalErrorMessage", "-XX:TieredStopAtLevel=1"];
    const expected = await runAll(hotspot, java, ["-Xmx128m", ...quietCrashes]);
    const actual = await runAll(glassjar, java, ["-Xmx128m", ...(chosen("OPTIONS") ?? [])]);
    const accepted = expected.filter((mutant) => mutant.verdict === "accepted").length;
    context.diagnostic(`HotSpot accepts ${accepted} of ${expected.length}`);

    const report = join(root, `build/tests/mutants/${java}/differences.txt`);
    const compared = ASPECTS.map(([name, share, of]) => {
      const differences = actual.flatMap((mutant, index) => {
        const oracle = expected[index] ?? mutant;
        if (oracle.crash !== undefined || of(mutant) === of(oracle)) return [];
        const show = (each: Mutant): string => (name === "verdict" ? `${each.verdict} ${each.message}` : of(each));
        return [`${name}: ${mutant.damage}\n  HotSpot:  ${show(oracle)}\n  Glassjar: ${show(mutant)}\n`];
      });
      context.diagnostic(`${name} differs in ${differences.length}`);
      return { name, share, differences };
    });
    writeFileSync(report, compared.flatMap((each) => each.differences).join(""));

    const crashes = actual.filter((mutant) => mutant.crash !== undefined);
    assert.deepEqual(
      crashes.map(({ damage, crash }) => `${damage}: ${crash}`),
      [],
    );
    assert.ok(accepted > expected.length / 10 && accepted < expected.length / 2, "both verdicts must be common");
    for (const { name, share, differences } of compared) {
      assert.ok(differences.length <= (1 - share) * actual.length, `${name} differs too often; see ${report}`);
    }
  });
}
