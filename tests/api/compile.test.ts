// The JDK's javac, on Glassjar.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { jar, javas } from "../support/jvm.ts";
import { glassjar, javac, mainClass } from "./support.ts";

const { compile, formatDiagnostic, run } = glassjar;
const PROJECT = {
  "app/Main.java": `package app; import java.util.*; ${mainClass('List<lib.Box<String>> all = new ArrayList<>(); all.add(new lib.Box<>("é")); all.forEach(box -> System.out.println(box.value + 1));')}`,
  "lib/Box.java":
    "package lib; public class Box<T> { public final T value; public Box(T value) { this.value = value; } }",
};

test("its classes are those of the native javac, byte for byte, each time", async () => {
  const expected = javac(PROJECT, 25);
  for (let round = 0; round < 2; round++) assert.deepEqual((await compile({ files: PROJECT })).classes, expected);
});

for (const java of javas) {
  describe(`for Java ${java}`, () => {
    test("sources run", async () => {
      assert.equal((await run({ java, files: PROJECT })).stdout, "é1\n");
    });

    test("an error has its place in the file as it was given", async () => {
      const files = { "My Main.java": 'public class Main {\r\n\tint x = "中";\r\n}' };
      const { outcome, diagnostics } = await run({ java, files });
      const message = "incompatible types: String cannot be converted to int";
      assert.equal(outcome, "compile-error");
      assert.deepEqual(diagnostics, [
        {
          severity: "error",
          code: "compiler.err.prob.found.req",
          message,
          fixes: [],
          file: "My Main.java",
          line: 2,
          column: 10,
          start: 30,
          end: 33,
          sourceLine: '\tint x = "中";',
        },
      ]);
      assert.equal(
        formatDiagnostic(diagnostics[0]!),
        `My Main.java:2: error: ${message}\n\tint x = "中";\n\t        ^`,
      );
    });

    test("one compile leaves nothing behind for the next", async () => {
      const user = { "Main.java": "import lib.*; class Main { Box<?> box; }" };
      const { classes } = await compile({ java, files: { "Box.java": PROJECT["lib/Box.java"] } });
      const without = await compile({ java, files: user });
      assert.ok(without.diagnostics.some(({ code }) => code === "compiler.err.doesnt.exist"));
      assert.equal((await compile({ java, files: { ...user, ...classes } })).ok, true);
      assert.deepEqual(await compile({ java, files: user }), without);
    });

    test("sources see the jars, and an unknown name gets its import", async () => {
      const jars = { "gson.jar": readFileSync(jar("gson")) };
      const { diagnostics } = await compile({
        java,
        files: { ...jars, "A.java": "class A { Gson gson; List<?> list; }" },
      });
      assert.deepEqual(
        diagnostics.map(({ fixes }) => fixes[0]),
        [
          { kind: "import", class: "com.google.gson.Gson" },
          { kind: "import", class: "java.util.List" },
        ],
      );
      const files = {
        ...jars,
        "Main.java": mainClass("System.out.print(new com.google.gson.Gson().toJson(new int[] {1}));"),
      };
      assert.equal((await run({ java, files })).stdout, "[1]");
    });

    test("folders compile separately, whichever needs the other", async () => {
      const entries = [{ name: "lib", files: { "Box.java": PROJECT["lib/Box.java"] } }];
      const result = await compile({ java, files: { "Main.java": PROJECT["app/Main.java"] }, entries });
      assert.deepEqual(
        [Object.keys(result.classes), Object.keys(result.entries.lib!)],
        [["app/Main.class"], ["lib/Box.class"]],
      );
      assert.deepEqual(result.diagnostics, []);
    });

    test("a home-made java.lang.String compiles, and spoils nothing", async () => {
      const files = { "String.java": "package java.lang; public class String { public void mine() {} }" };
      assert.deepEqual(Object.keys((await compile({ java, files })).classes), ["java/lang/String.class"]);
      assert.equal((await compile({ java, files: { "A.java": 'class A { int n = "".length(); }' } })).ok, true);
    });
  });
}

test("what only the other runtime has offers the switch", async () => {
  const fixes = async (java: 8 | 25, text: string) =>
    (await compile({ java, files: { "A.java": text } })).diagnostics[0]?.fixes;
  const zipfs = "com.sun.nio.zipfs.ZipDirectoryStream";
  assert.deepEqual(await fixes(25, "class A { ZipDirectoryStream s; }"), [{ kind: "java", java: 8, class: zipfs }]);
  assert.deepEqual(await fixes(25, "class A { sun.misc.Launcher s; }"), [{ kind: "java", java: 8 }]);
  assert.deepEqual(await fixes(8, "class A { ZipDirectoryStream s; }"), [{ kind: "import", class: zipfs }]);
  assert.deepEqual(await fixes(8, "record A(int x) {}"), [{ kind: "java", java: 25 }]);
  assert.equal(await fixes(8, `class A { ${zipfs} s; sun.misc.Launcher l; }`), undefined);
});

test("a compact source file runs, and preview features need their option", async () => {
  assert.equal((await run({ files: { "hello.java": 'void main() { IO.println("hi"); }' } })).stdout, "hi\n");
  const files = { "Main.java": "void main() { IO.print(300 instanceof byte); }" };
  assert.equal((await run({ files })).outcome, "compile-error");
  assert.equal((await run({ files, vmOptions: ["--enable-preview"] })).stdout, "false");
});
