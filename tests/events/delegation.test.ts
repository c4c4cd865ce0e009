// `loader`, `request` and `miss` show what each loader really did.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { javas } from "../support/jvm.ts";
import { eventsOf, journey, mark, ofKind } from "./support.ts";

for (const java of javas) {
  const events = await eventsOf(java, "Delegation");
  const middle = java === 8 ? "ext" : "platform";
  const throughApp = [`app asks ${middle}`, `${middle} asks bootstrap`, "miss bootstrap", `miss ${middle}`, "load app"];

  describe(`on Java ${java}`, () => {
    test("the JDK's loaders are created in order, before anything mentions them", () => {
      const created = ofKind(events, "loader");
      assert.deepEqual(
        created.slice(0, 3).map(({ loader, parent }) => [loader, parent]),
        [
          ["bootstrap", undefined],
          [middle, "bootstrap"],
          ["app", middle],
        ],
      );
      assert.deepEqual(created[2]?.searchPath, ["/project"]);
      for (const { loader, seq } of created) assert.equal(events.find((event) => event.loader === loader)?.seq, seq);
    });

    test("the main class goes up the chain and comes back down", () => {
      assert.deepEqual(journey(events, "Delegation").slice(0, 6), ["the VM (main) asks app", ...throughApp]);
    });

    test("a parent-first loader searches only after its parent has missed", () => {
      const loader = "Delegation$Searching#1";
      assert.deepEqual(journey(events, "Delegation$Parental"), [
        `ClassLoader.loadClass asks ${loader}`,
        `${loader} asks bootstrap`,
        "miss bootstrap",
        `load ${loader}`,
      ]);
    });

    test("a child-first loader shows as child-first", () => {
      const loader = "Delegation$ChildFirst#1";
      assert.deepEqual(journey(events, "Delegation$Rebel"), [`Class.forName asks ${loader}`, `load ${loader}`]);
      assert.deepEqual(journey(events, "Delegation$Fallback"), [
        `ClassLoader.loadClass asks ${loader}`,
        `miss ${loader}`,
        `${loader} asks app`,
        ...throughApp,
      ]);
    });

    test("delegation through Class.forName, to a loader that is not the parent", () => {
      assert.deepEqual(journey(events, "Delegation$Sideways").slice(1), [
        "Delegation$Neighbour#1 asks app",
        ...throughApp,
      ]);
    });

    test("a request by code names its line", () => {
      const lines = ["Delegation$Parental", "Delegation$Rebel"].map((name) => {
        const by = ofKind(events, "request", name)[0]?.by;
        return by?.kind === "code" && mark(by.site);
      });
      assert.deepEqual(lines, ["loadClass", "forName"]);
    });

    test("a miss lists the path as it is by then, and the program's failure is one error", () => {
      assert.deepEqual(ofKind(events, "loader", "Delegation$Growing")[0]?.searchPath, ["/two words"]);
      assert.deepEqual(ofKind(events, "miss", "Nowhere")[1]?.searchPath, ["/two words", "/later.jar"]);
      assert.deepEqual(
        ofKind(events, "error")
          .filter(({ jdk }) => !jdk)
          .map((error) => [error.class, error.throwable, mark(error.site)]),
        [["Nowhere", "java.lang.ClassNotFoundException", "absent"]],
      );
    });

    test("a class of the JDK", () => {
      const hops = java === 8 ? ["app asks ext", "ext asks bootstrap"] : ["app (shortcut) asks bootstrap"];
      assert.deepEqual(journey(events, "java.util.zip.Adler32"), [
        "the VM (resolve) asks app",
        ...hops,
        "load bootstrap",
      ]);
      assert.ok(events.every((event) => event.class !== "java.util.zip.Adler32" || event.jdk));
    });

    if (java === 8) {
      test("Launcher is seen making its loaders", () => {
        const [start, end] = [
          ofKind(events, "initialize", "sun.misc.Launcher")[0],
          ofKind(events, "initialized", "sun.misc.Launcher")[0],
        ];
        const made = ofKind(events, "loader").filter(({ seq }) => start && end && start.seq < seq && seq < end.seq);
        assert.deepEqual(
          made.map((event) => [event.class, event.boot]),
          [
            ["sun.misc.Launcher$ExtClassLoader", undefined],
            ["sun.misc.Launcher$AppClassLoader", undefined],
          ],
        );
      });
    }
  });
}
