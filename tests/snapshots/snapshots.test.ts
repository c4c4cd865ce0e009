// A run from a snapshot is a new run, and does what a cold boot does.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import type { LoaderEvent, RunOptions } from "../../www/api/types.ts";
import { glassjar, javac, mainClass } from "../api/support.ts";
import { javas } from "../support/jvm.ts";

const COLD = "-Xshare:off";

async function watched(options: RunOptions): Promise<{ stdout: string; events: LoaderEvent[]; isRestored: boolean }> {
  const events: LoaderEvent[] = [];
  let next = 0;
  const { stdout, stderr, exitCode } = await glassjar.run({
    ...options,
    onEvent(event) {
      if (event.seq === next) next++;
      if (event.kind !== "console") events.push(event);
    },
  });
  assert.equal(exitCode, 0, stderr);
  assert.ok(
    events.every(({ seq }) => seq < next),
    "events are numbered without a gap",
  );
  return { stdout, events, isRestored: events.some((event) => event.boot) };
}

for (const java of javas) {
  const program = (name: string) =>
    javac({ [`${name}.java`]: readFileSync(join(import.meta.dirname, "programs", `${name}.java`), "utf8") }, java);
  const plain = javac({ "Main.java": mainClass("System.out.println(args.length);") }, java);

  await describe(`snapshots of Java ${java}`, () => {
    it("give each run the time, its zone, and random numbers of its own", async () => {
      const files = program("Fresh");
      const runIn = async (zone: string) => {
        const before = Date.now();
        const { stdout, isRestored } = await watched({ java, files, vmOptions: [`-Duser.timezone=${zone}`] });
        const [now, modified, seenZone, ...numbers] = stdout.trim().split("\n");
        assert.ok(isRestored);
        assert.ok(before <= Number(now) && Number(now) <= Date.now());
        assert.ok(before - 1000 <= Number(modified) && Number(modified) <= Date.now());
        assert.equal(seenZone, zone);
        return numbers;
      };
      assert.equal(new Set([...(await runIn("Asia/Tokyo")), ...(await runIn("UTC"))]).size, 12);
    });

    const files = program("Surroundings");
    for (const [vmOptions, canRestore] of [
      [[], true],
      [["-ea", "-Xmx32m", "-Xss16m", "-Dmine=1", "-Dfile.encoding=UTF-8"], true],
      [["-Dfile.encoding=ISO-8859-1", "-Duser.language=de"], false],
    ] as const) {
      it(`agree with a cold boot, given [${vmOptions.join(" ")}]`, async () => {
        const start = (...more: string[]) =>
          watched({ java, files, args: ["a b"], vmOptions: [...vmOptions, ...more], events: "user" });
        const [usual, cold] = [await start(), await start(COLD)];
        assert.deepEqual([usual.isRestored, cold.isRestored], [canRestore, false]);
        assert.equal(usual.stdout, cold.stdout);
        // A hidden class has a suffix that stands for its address.
        const story = (events: LoaderEvent[]) =>
          events.map((event) => [
            event.kind,
            event.class.split("/")[0],
            event.loader,
            "searchPath" in event && event.searchPath,
          ]);
        assert.deepEqual(story(usual.events), story(cold.events));
      });
    }

    it("replay the events of the boot first, and flag them", async () => {
      const { events } = await watched({ java, files: plain });
      const firstLive = events.findIndex((event) => !event.boot);
      assert.ok(events.slice(firstLive).every((event) => !event.boot));
      const isBoot = (kind: string, name: string) =>
        events.find((event) => event.kind === kind && event.class === name)?.boot;
      assert.equal(isBoot("load", "java.lang.Object"), true);
      assert.ok(events.slice(firstLive).some((event) => event.kind === "load" && event.class === "Main"));
      if (java === 8)
        assert.ok(
          events.slice(firstLive).some((event) => event.kind === "initialize" && event.class === "sun.misc.Launcher"),
        );
    });

    it("show the whole of a class whose unused code they left out", async () => {
      const inspectString = async (vmOptions: string[]) => {
        let id = 0;
        const running = glassjar.start({
          java,
          files: plain,
          vmOptions,
          keep: true,
          onEvent(event) {
            if (event.kind === "load" && event.class === "java.lang.String") id = event.classId ?? 0;
          },
        });
        await running.result;
        const inspection = await running.inspect(id);
        running.stop();
        return [
          inspection?.constantPool.map(({ symbol }) => symbol),
          inspection?.methods.map(({ code }) => code.map(({ text }) => text)),
        ];
      };
      const restored = await inspectString([]);
      assert.ok((restored[1]?.length ?? 0) > 80);
      assert.deepEqual(restored, await inspectString([COLD]));
    });
  });
}

it("Set.of iterates in an order that changes from run to run", { skip: !javas.includes(25) }, async () => {
  const files = javac(
    { "Main.java": mainClass("System.out.println(java.util.Set.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));") },
    25,
  );
  const orders = new Set<string>();
  for (let run = 0; run < 20 && orders.size < 2; run++) orders.add((await glassjar.run({ files })).stdout);
  assert.equal(orders.size, 2);
});
