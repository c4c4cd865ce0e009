// Calls from JavaScript into Java, and back.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { javas } from "../support/jvm.ts";
import { glassjar, javac } from "./support.ts";

const files = javac({
  "demo/Demo.java": `package demo;
    public class Demo {
      static int count;
      public static int next() { return ++count; }
      public static void nothing() {}
      public static Object same(Object value) { return value; }
      public static String kind(int x) { return "int"; }
      public static String kind(long x) { return "long"; }
      public static String kind(double x) { return "double"; }
      public static String kind(String x) { return "String"; }
      public static String narrow(byte b, short s, char c, float f, boolean z) { return "" + b + s + c + f + z; }
      public static boolean[] flip(boolean[] flags) { return new boolean[] {!flags[0]}; }
      public static int sum(int[] values) { return values[0] + values[1]; }
      public static Object list() { return new java.util.ArrayList<String>(); }
      public static void fail() { throw new IllegalStateException("no"); }
      public static void quit() { System.exit(4); }
      static void hidden() {}

      static native long scale(long value, double factor, String unit, byte[] data);
      native int broken();
      static native int wrongType();
      static native void unbound();
      public static long scaled() { return scale(1L << 40, 2, "km", new byte[] {-1}) + 1; }
      public static String caught() { try { return "" + new Demo().broken(); } catch (RuntimeException e) { return e.getMessage(); } }
      public static int mistyped() { return wrongType(); }
      public static void missing() { unbound(); }
      public static void main(String[] args) { System.out.print(scaled()); }
    }`,
});

for (const java of javas) {
  describe(`on Java ${java}`, () => {
    const natives = {
      async "demo.Demo.scale"(value: bigint, factor: number, unit: string, data: Int8Array) {
        await setTimeout(5);
        assert.deepEqual([unit, data], ["km", Int8Array.of(-1)]);
        return value * BigInt(factor);
      },
      "demo.Demo.broken": () => Promise.reject(new Error("from JavaScript")),
      "demo.Demo.wrongType": () => 1.5,
    };
    const program = glassjar.start({ java, files, main: null, natives });
    const call = (method: string, ...args: Parameters<typeof program.call>[1][]) =>
      program.call(`demo.Demo.${method}`, ...args);
    after(() => program.stop());

    test("state lasts between calls", async () => {
      assert.deepEqual([await call("next"), await call("next"), await call("nothing")], [1, 2, undefined]);
    });

    test("values cross unchanged", async () => {
      const arrays = [
        Int8Array.of(-1),
        Uint16Array.of(65_535),
        Int16Array.of(-2),
        Int32Array.of(-3),
        BigInt64Array.of(-4n),
        Float32Array.of(0.5),
        Float64Array.of(NaN),
      ];
      for (const value of [
        null,
        true,
        -0,
        1.5,
        -(2n ** 63n),
        "",
        "中\0\ud800",
        "x".repeat(100_000),
        ["a", [1]],
        ...arrays,
      ]) {
        assert.deepEqual(await call("same", value), value);
      }
      assert.equal(await call("narrow", -1, 300, "c", 0.25, true), "-1300c0.25true");
      assert.deepEqual(await call("flip", [true]), [false]);
      assert.equal(await call("sum", [1, 2]), 3);
    });

    test("an overload is chosen as a literal would choose it", async () => {
      const kinds = await Promise.all([1, 2 ** 40, 1n, 1.5, "1"].map((value) => call("kind", value)));
      assert.deepEqual(kinds, ["int", "long", "long", "double", "String"]);
    });

    test("exceptions cross as exceptions", async () => {
      await assert.rejects(call("fail"), {
        name: "JavaException",
        message: "java.lang.IllegalStateException: no",
        javaStack: /at demo\.Demo\.fail\(Demo\.java:15\)/,
      });
      await assert.rejects(call("narrow", 128, 0, "c", 0, true), { className: "java.lang.NoSuchMethodException" });
      await assert.rejects(call("hidden"), { className: "java.lang.NoSuchMethodException" });
      await assert.rejects(call("list"), /ArrayList cannot cross/);
      await assert.rejects(call("same", {} as never), TypeError);
      assert.equal(await call("caught"), "from JavaScript");
      await assert.rejects(call("mistyped"), { className: "java.lang.ClassCastException" });
      await assert.rejects(call("missing"), { className: "java.lang.UnsatisfiedLinkError" });
    });

    test("a native's body may be async, under a call or under main", async () => {
      assert.equal(await call("scaled"), 2n ** 41n + 1n);
      assert.equal((await glassjar.run({ java, files, natives })).stdout, `${2n ** 41n + 1n}`);
    });

    test("System.exit ends the calls", async () => {
      await assert.rejects(call("quit"), { code: "ended" });
      assert.equal((await program.result).exitCode, 4);
    });
  });
}
