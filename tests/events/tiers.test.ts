// The JIT is invisible: a run's events do not depend on how it is executed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { javas } from "../support/jvm.ts";
import { eventsOf } from "./support.ts";

for (const java of javas) {
  for (const main of ["Hot", "Phases", "Delegation", "Failures"]) {
    test(`${main} on Java ${java} has the same events interpreted, mixed and compiled`, async () => {
      const linesWith = async (vmOptions: string[]) => {
        const events = await eventsOf(java, main, { vmOptions });
        // When a collection comes, and what the JDK's threads then do, depends on the tier.
        const own = events.filter(({ thread, boot }) => thread === "main" && !boot);
        return own.map((event) =>
          JSON.stringify({
            ...event,
            seq: 0,
            time: 0,
            classId: 0,
            statics: event.jdk || !("statics" in event) ? [] : event.statics,
          }),
        );
      };
      const interpreted = await linesWith(["-Xint"]);
      assert.ok(interpreted.length > 50);
      for (const option of ["-Xmixed", "-Xcomp"]) {
        const lines = await linesWith([option]);
        const index = interpreted.findIndex((line, position) => line !== lines[position]);
        assert.equal(
          lines[index],
          interpreted[index],
          `event ${index} with ${option}:\n${lines[index]}\n${interpreted[index]}`,
        );
        assert.equal(lines.length, interpreted.length);
      }
    });
  }
}
