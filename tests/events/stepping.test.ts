// The VM stops at the event itself, and the inspector shows the class as it is at that moment.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import type { LoaderEvent, StartOptions } from "../../www/api/index.ts";
import { glassjar } from "../api/support.ts";
import { javas } from "../support/jvm.ts";
import { eventsOf, files } from "./support.ts";

const line = (event: LoaderEvent) => `${event.kind} ${event.class.split("/")[0]} ${event.loader}`;

/** A program that stands at the first event about its own classes. */
async function startPaused(options: StartOptions) {
  const paused = Promise.withResolvers<void>();
  const program = glassjar.start({
    files,
    pauseAt: {},
    onState: (state) => state === "paused" && paused.resolve(),
    ...options,
  });
  await paused.promise;
  return program;
}

for (const java of javas) {
  describe(`on Java ${java}`, () => {
    test("the inspector follows a class through its phases", async () => {
      const program = await startPaused({ java, main: "Phases" });
      const seen: unknown[] = [];
      for (const kind of ["load", "prepare", "initialize", "resolve", "initialized"] as const) {
        const event = await program.step({ class: "Phases$Read", kinds: [kind] });
        const { state, statics, constantPool } = (await program.inspect(event!.classId!))!;
        seen.push([
          kind,
          state,
          statics[0]?.value,
          constantPool.filter(({ resolved }) => resolved).map(({ target }) => target),
        ]);
      }
      assert.deepEqual(seen, [
        ["load", "loaded", "0", []],
        ["prepare", "linked", "0", []],
        ["initialize", "initializing", "0", []],
        ["resolve", "initializing", "0", ["Phases$Read"]],
        ["initialized", "initialized", "1", ["Phases$Read.value", "Phases$Read"]],
      ]);

      const used = await program.step({ class: "Phases$Read" });
      const { methods, constantPool } = (await program.inspect(used!.classId!))!;
      const code = methods.find(({ name }) => name === "<clinit>")!.code;
      assert.deepEqual(
        code.map(({ offset, text }) => [offset, text.replace(/#\d+ /, "")]),
        [
          [0, "iconst_1"],
          [1, "putstatic Phases$Read.value:I"],
          [4, "return"],
        ],
      );
      assert.equal(constantPool.find(({ index }) => index === code[1]?.poolIndex)?.tag, "Fieldref");
      program.stop();
    });

    test("stepping visits every event of a free run, those of one collection too", async () => {
      const expected = (await eventsOf(java, "Unloading", { events: "user" })).filter(({ jdk }) => !jdk);
      assert.deepEqual(expected.filter(({ kind }) => kind === "unload").map(line), [
        "unload Unloading$First ByteLoader#1",
        "unload Unloading$Second ByteLoader#1",
      ]);

      let output = "";
      const program = await startPaused({ java, main: "Unloading", onStdout: (text) => (output += text) });
      const visited: string[] = [];
      for (let event; (event = await program.step());) {
        visited.push(line(event));
        if (event.kind !== "unload") continue;
        assert.equal(output, "dropped\n");
        assert.equal(await program.inspect(event.classId!), undefined);
      }
      assert.deepEqual(visited, expected.slice(1).map(line));
    });
  });
}
