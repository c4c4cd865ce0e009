// The events of a class's own life, with their details.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { javas } from "../support/jvm.ts";
import { eventsOf, files, mark, ofKind } from "./support.ts";

for (const java of javas) {
  const events = await eventsOf(java, "Phases");

  describe(`on Java ${java}`, () => {
    test("the phases come in order, supertypes first", () => {
      const steps = events
        .filter(
          (event) => /\$(Made|Base|Marker)$/.test(event.class) && !["request", "miss", "resolve"].includes(event.kind),
        )
        .map((event) => `${event.kind} ${event.class.slice("Phases$".length)}`);
      assert.deepEqual(steps, [
        ...["load Marker", "load Base", "load Made"],
        ...["verify Base", "prepare Base", "verify Marker", "prepare Marker", "verify Made", "prepare Made"],
        ...["initialize Base", "initialized Base", "initialize Made", "initialized Made", "use Made", "use Base"],
      ]);
      assert.ok(events.every((event) => event.class !== "Phases$Untouched"));
    });

    test("load and verify", () => {
      const { source, size, version, superclass, interfaces } = ofKind(events, "load", "Phases$Made")[0]!;
      assert.deepEqual(
        [source, size, version, superclass, interfaces],
        ["file:/project/", files["Phases$Made.class"]?.length, 52, "Phases$Base", ["Phases$Marker"]],
      );
      const results = ["Phases$Made", "java.util.concurrent.TimeUnit"].map(
        (name) => ofKind(events, "verify", name)[0]?.result,
      );
      assert.deepEqual(results, ["passed", "skipped"]);
    });

    test("the VM says why it asks, for which class and at which line", () => {
      const reasons = ["Made", "Base", "Marker", "Parent"].map((name) => {
        const by = ofKind(events, "request", `Phases$${name}`)[0]?.by;
        return by?.kind === "vm" && [by.why, by.class, mark(by.site)];
      });
      assert.deepEqual(reasons, [
        ["resolve", "Phases", "new"],
        ["superclass", "Phases$Made", "new"],
        ["interface", "Phases$Made", "new"],
        ["verify", "Phases$Widening", "verify"],
      ]);
    });

    test("each reason for initialization", () => {
      const starts = ofKind(events, "initialize").filter((event) => !event.jdk);
      assert.deepEqual(
        starts.slice(0, 9).map((event) => [event.class, event.reason, event.trigger, mark(event.site)]),
        [
          ["Phases", "main", undefined, undefined],
          ["Phases$Base", "subclass", "Phases$Made", "new"],
          ["Phases$Made", "new", undefined, "new"],
          ["Phases$Read", "getstatic", "Phases$Read.value", "getstatic"],
          ["Phases$Written", "putstatic", "Phases$Written.value", "putstatic"],
          ["Phases$Called", "invokestatic", "Phases$Called.call", "invokestatic"],
          ["Phases$Named", "reflection", "Class.forName", "forName"],
          ["Phases$Reflected", "reflection", "Field.get", "field"],
          ["Phases$Handled", "method-handle", undefined, "handle"],
        ],
      );
    });

    test("use is the first after initialization, even by an instruction that ran during it", () => {
      const uses = ["Base", "Named", "Reentrant", "Handled"].map((name) =>
        ofKind(events, "use", `Phases$${name}`).map((event) => [event.how, mark(event.site)]),
      );
      assert.deepEqual(uses, [
        [["getstatic", "inherited"]],
        [],
        [["getstatic", "peek"]],
        [["method-handle", "handle"]],
      ]);
    });

    test("static fields before and after initialization", () => {
      const [before, after] = (["prepare", "initialized"] as const).map(
        (kind) => ofKind(events, kind, "Phases$Values")[0]!.statics,
      );
      const title = String.raw`"a \"b\"\n"`;
      assert.deepEqual(
        before?.map((field, index) => [field.type, field.name, field.constant, field.value, after?.[index]?.value]),
        [
          ["int", "LIMIT", true, "7", "7"],
          ["java.lang.String", "TITLE", true, title, title],
          ["boolean", "on", undefined, "false", "true"],
          ["char", "letter", undefined, String.raw`'\u0000'`, "'x'"],
          ["long", "big", undefined, "0L", "1099511627776L"],
          ["float", "half", undefined, "0.0f", "0.5f"],
          ["double", "odd", undefined, "0.0", "NaN"],
          ["int[][]", "grid", undefined, "null", "int[2][]"],
          ["java.lang.Object", "boxed", undefined, "null", "5"],
          ["java.lang.Object", "unit", undefined, "null", "java.util.concurrent.TimeUnit.DAYS"],
          ["java.lang.Object", "type", undefined, "null", "int[].class"],
          ["java.lang.Object", "other", undefined, "null", "java.lang.Object"],
        ],
      );
    });

    test("a reference is resolved once, at the line that first runs it", () => {
      const resolved = ofKind(events, "resolve", "Phases");
      assert.equal(new Set(resolved.map(({ index }) => index)).size, resolved.length);
      assert.deepEqual(
        resolved
          .filter(({ site }) => mark(site) === "invokestatic")
          .map((event) => [event.symbol, event.target, event.targetLoader]),
        [
          ["Phases$Called", "Phases$Called", "app"],
          ["Phases$Called.call:()V", "Phases$Called.call", "app"],
        ],
      );
      const callSite = resolved.find(({ symbol }) => symbol.endsWith("run:()Ljava/lang/Runnable;"));
      assert.equal(mark(callSite?.site), "lambda");
      assert.match(callSite?.target ?? "", /LambdaMetafactory/);
    });

    test("an error in each phase is reported where it arises", async () => {
      const errors = ofKind(await eventsOf(java, "Failures", { events: "user" }), "error");
      assert.deepEqual(
        errors.map((error) => [
          error.class.replace("Failures$", ""),
          error.phase,
          error.throwable.replace("java.lang.", ""),
        ]),
        [
          ["Junk", "load", "ClassFormatError"],
          ["Gone", "load", "NoClassDefFoundError"],
          ["Heir", "load", "NoClassDefFoundError"],
          ["Gone", "load", "NoClassDefFoundError"],
          ["Client", "resolve", "NoClassDefFoundError"],
          ["Caller", "resolve", "NoSuchMethodError"],
          ["Unsafe", "verify", "VerifyError"],
          ["Broken", "initialize", "ExceptionInInitializerError"],
          ["BrokenHeir", "initialize", "ExceptionInInitializerError"],
          ["Broken", "initialize", "NoClassDefFoundError"],
        ],
      );
      assert.deepEqual(
        [3, 4, 5, 7, 9].map((index) => mark(errors[index]?.site)),
        ["missing", "missing", "removed", "initializer", "again"],
      );
      assert.equal(
        errors[7]?.cause,
        'Its static initializer threw java.lang.NumberFormatException: For input string: "x"',
      );
    });

    test("a thread waits for another's initialization", async () => {
      const slow = (await eventsOf(java, "Waiting", { events: "user" })).filter(
        (event) => event.class === "Waiting$Slow",
      );
      const steps = slow
        .filter(({ kind }) => /init|wait|use/.test(kind))
        .map(({ kind, thread }) => `${kind} ${thread}`);
      assert.deepEqual(steps, ["initialize main", "wait reader", "initialized main", "use reader"]);
      assert.equal(ofKind(slow, "wait")[0]?.initializer, "main");
    });

    test("each level of detail is a part of the next", async () => {
      const [user, all] = [
        await eventsOf(java, "Phases", { events: "user" }),
        await eventsOf(java, "Phases", { events: "all" }),
      ];
      const own = (list: typeof events) =>
        list.filter(({ jdk }) => !jdk).map((event) => `${event.kind} ${event.class.split("/")[0]}`);
      assert.deepEqual(own(user), own(events));
      assert.deepEqual(own(all), own(events));
      assert.ok(user.every((event) => !event.jdk || event.kind === "loader"));
      assert.deepEqual(
        [events, all].map((list) => ofKind(list, "resolve").some(({ jdk }) => jdk)),
        [false, true],
      );
    });
  });
}
