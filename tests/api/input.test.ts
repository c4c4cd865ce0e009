// Files as people really bring them give the same result as clean ones, or a message that names the cause.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import type { RunOptions } from "../../www/api/index.ts";
import { tool } from "../support/jvm.ts";
import {
  bytesOf,
  classesRunning,
  cli,
  folderWith,
  glassjar,
  javac,
  mainClass,
  type Tree,
  under,
  zip,
} from "./support.ts";

const SOURCE = `package com.example;
// public class Decoy {
public class Main {
    static class Inner { public String toString() { return "inner，"; } }
    public static void main(String[] args) {
        System.out.println(new Inner() + "line " + new Throwable().getStackTrace()[0]);
    }
}
`;
const EXPECTED = "inner，line com.example.Main.main(Main.java:6)\n";
const classes = javac({ "com/example/Main.java": SOURCE });
const [main, inner] = [classes["com/example/Main.class"]!, classes["com/example/Main$Inner.class"]!];
const manifest = (text: string) => ({ "META-INF/MANIFEST.MF": text });
const runnable = { ...manifest("Manifest-Version: 1.0\r\nMain-Class: com.example.Main\r\n\r\n"), ...classes };
const concat = (...parts: (string | Uint8Array)[]) => new Uint8Array(Buffer.concat(parts.map(bytesOf)));

/** The JDK's `jar` writes data descriptors. */
function jarByJdk(sign: boolean): Uint8Array {
  const cwd = folderWith(classes);
  const jdk = (name: string, line: string) => execFileSync(tool(8, name), line.split(" "), { cwd, stdio: "pipe" });
  jdk("jar", "cfe app.jar com.example.Main com");
  if (sign) {
    jdk(
      "keytool",
      "-genkeypair -keyalg RSA -keystore keys -storepass testing -keypass testing -alias a -dname CN=Test",
    );
    jdk("jarsigner", "-keystore keys -storepass testing app.jar a");
  }
  return readFileSync(join(cwd, "app.jar"));
}

/** More than 65,535 entries make `jar` write the zip64 end records. */
function zip64Jar(): Uint8Array {
  const cwd = folderWith({
    ...classes,
    "Many.java": `import java.util.jar.*; import java.util.zip.*; import java.nio.file.*;
      void main() throws Exception {
        try (var out = new ZipOutputStream(new java.io.BufferedOutputStream(Files.newOutputStream(Path.of("app.jar"))))) {
          for (int i = 0; i < 66_000; i++) out.putNextEntry(new ZipEntry("data/" + i));
          for (String name : List.of("com/example/Main.class", "com/example/Main$Inner.class")) {
            out.putNextEntry(new ZipEntry(name));
            out.write(Files.readAllBytes(Path.of(name)));
          }
        }
      }`,
  });
  execFileSync(tool(25, "java"), ["Many.java"], { cwd });
  return readFileSync(join(cwd, "app.jar"));
}

/** The first file of each is what the CLI is given. */
const ORDINARY: Record<string, () => Tree> = {
  "classes in their folders": () => ({ "com/example/Main.class": main, ...classes }),
  "classes without their folders": () => ({ "Main.class": main, "Main$Inner.class": inner }),
  "classes that a browser renamed": () => ({ "Main (1).class": main, "Main$Inner (1).class": inner }),
  "upper-case extensions, spaces and Chinese": () => ({ "我的 程序.CLASS": main, "内部 类.CLASS": inner }),
  "a jar so named": () => ({ "我的 程序.JAR": zip(runnable) }),
  "a zipped Maven output": () => ({
    "demo.zip": zip({
      ...under("demo/target/classes/", classes),
      "__MACOSX/demo/target/classes/com/example/._Main.class": "\0\x05\x16\x07",
      "demo/.DS_Store": "",
    }),
  }),
  "a zipped IDE output with backslashes": () => ({
    "out.zip": zip({
      "out\\production\\x\\com\\example\\Main.class": main,
      "out\\production\\x\\com\\example\\Main$Inner.class": inner,
    }),
  }),
  "a zipped project with sources, tests and a wrapper": () => ({
    "demo.zip": zip({
      "demo/src/main/java/com/example/Main.java": SOURCE,
      "demo/src/main/java/module-info.java": "module demo {}",
      "demo/src/test/java/MainTest.java": "import org.junit.Test; class MainTest {}",
      "demo/gradle/wrapper/gradle-wrapper.jar": zip(manifest("Main-Class: Wrapper\n")),
    }),
  }),
  "a stored jar": () => ({ "app.jar": zip(runnable, { level: 0 }) }),
  "a jar with data descriptors": () => ({ "app.jar": jarByJdk(false) }),
  "a signed jar": () => ({ "app.jar": jarByJdk(true) }),
  "a zip64 jar": () => ({ "app.jar": zip64Jar() }),
  "a jar after a launch script": () => ({ "app.jar": concat('#!/bin/sh\nexec java -jar "$0"\n', zip(runnable)) }),
  "a jar without a manifest": () => ({ "app.jar": zip(classes) }),
  "a manifest with a wrapped line and LF": () => ({
    "app.jar": zip({ ...manifest("Manifest-Version: 1.0\nMain-Class: com.exa\n mple.Main\n"), ...classes }),
  }),
  "a manifest with a Class-Path": () => ({
    "app.jar": zip({
      ...manifest("Main-Class: com.example.Main\nClass-Path: lib/my%20lib.jar\n"),
      "com/example/Main.class": main,
    }),
    "lib/my lib.jar": zip({ "com/example/Main$Inner.class": inner }),
  }),
  "a source with a package but no folders": () => ({ "Main.java": SOURCE }),
  "a source with a BOM and CRLF": () => ({ "Main.java": bytesOf(`\uFEFF${SOURCE.replaceAll("\n", "\r\n")}`) }),
  "a source that is not named after its class": () => ({ "作业 (2).java": SOURCE }),
};

describe("ordinary files", { concurrency: 2 }, () => {
  for (const [name, make] of Object.entries(ORDINARY)) {
    test(name, async () => {
      const files = make();
      const { stdout, stderr, exitCode } = await glassjar.run({ files });
      assert.deepEqual({ stdout, stderr, exitCode }, { stdout: EXPECTED, stderr: "", exitCode: 0 });
      assert.deepEqual(await cli(folderWith(files), Object.keys(files).slice(0, 1)), {
        status: 0,
        stdout: EXPECTED,
        stderr: "",
      });
    });
  }

  test("a source in GBK, once that is said", async () => {
    const [before, after] = SOURCE.split("，") as [string, string];
    const files = { "Main.java": concat(before, Uint8Array.of(0xa3, 0xac), after) };
    assert.equal((await glassjar.run({ files, encoding: "GBK" })).stdout, EXPECTED);
    assert.equal((await cli(folderWith(files), ["--encoding", "GBK", "Main.java"])).stdout, EXPECTED);
  });

  test("a multi-release jar", async () => {
    const version = (text: string) => classesRunning(`System.out.print("${text}");`);
    const head = manifest("Main-Class: Main\nMulti-Release: true\n");
    const files = { "app.jar": zip({ ...head, ...version("old"), ...under("META-INF/versions/11/", version("new")) }) };
    assert.equal((await glassjar.run({ files, java: 8 })).stdout, "old");
    assert.equal((await glassjar.run({ files, java: 25 })).stdout, "new");
  });

  test("a jar that holds a jar for its own loader", async () => {
    const launcher = classesRunning(`
      java.nio.file.Path copy = java.nio.file.Files.createTempDirectory("lib").resolve("app.jar");
      java.nio.file.Files.copy(Main.class.getResourceAsStream("/lib/app.jar"), copy);
      new java.net.URLClassLoader(new java.net.URL[] {copy.toUri().toURL()}).loadClass("com.example.Main")
          .getMethod("main", String[].class).invoke(null, (Object) args);`);
    const files = { "outer.jar": zip({ ...launcher, "lib/app.jar": zip(runnable) }) };
    assert.equal((await glassjar.run({ files })).stdout, EXPECTED);
  });

  test("a project's resources and data", async () => {
    const reader = classesRunning(`System.out.print(Main.class.getResourceAsStream("/a.txt").read() + " "
        + Main.class.getResourceAsStream("/b.txt").read() + " " + new java.io.FileInputStream("c.txt").read());`);
    const project = {
      ...under("target/classes/", { ...reader, "a.txt": "a" }),
      "src/main/resources/b.txt": "b",
      "c.txt": "c",
    };
    assert.equal((await glassjar.run({ files: { "p.zip": zip(under("p/", project)) } })).stdout, "97 98 99");
  });
});

describe("refusals", { concurrency: 2 }, () => {
  const two = javac({ "A.java": mainClass("", "A"), "B.java": mainClass("", "B") });
  const modern = javac({ "Main.java": mainClass("") }, 25);
  const jar = zip(runnable);
  const REFUSED: [name: string, options: RunOptions & { files: Tree }, code: string, message: RegExp][] = [
    [
      "source that is not UTF-8",
      { files: { "Main.java": concat("// ", Uint8Array.of(0xd6, 0xd0)) } },
      "not-utf8",
      /Main\.java is not UTF-8.*GBK/,
    ],
    [
      "source in UTF-16",
      { files: { "Main.java": Buffer.from(SOURCE.replace("，", ""), "utf16le") } },
      "not-utf8",
      /Main\.java/,
    ],
    ["a class that is too new", { java: 8, files: modern }, "class-too-new", /Main\.class .*Java 25.*Choose Java 25/],
    ["a jar that is too new", { java: 8, files: { "new.jar": zip(modern) } }, "class-too-new", /new\.jar .*Java 25/],
    ["a dex file", { files: { "classes.dex": "dex\n035\0" } }, "android-dex", /classes\.dex is Android/],
    [
      "a jar of dex code",
      { files: { "app.jar": zip({ "classes.dex": "dex\n035\0" }) } },
      "android-dex",
      /app\.jar holds Android/,
    ],
    [
      "an error page",
      { files: { "lib.jar": "<!DOCTYPE html><title>404</title>" } },
      "html-page",
      /lib\.jar is a web page/,
    ],
    ["an empty jar", { files: { "lib.jar": "" } }, "empty-file", /lib\.jar is empty/],
    ["an empty source", { files: { "Main.java": "" } }, "empty-file", /Main\.java is empty/],
    ["an empty class", { files: { "Main.class": "" } }, "empty-file", /Main\.class is empty/],
    [
      "a cut-off jar",
      { files: { "app.jar": jar.subarray(0, jar.length - 30) } },
      "damaged-file",
      /app\.jar is cut off/,
    ],
    [
      "a cut-off class",
      { files: { "Main.class": main.subarray(0, main.length - 1) } },
      "damaged-file",
      /Main\.class is cut off/,
    ],
    [
      "no main",
      { files: { "lib.jar": zip({ "com/example/Main$Inner.class": inner }) } },
      "no-main",
      /No class has a main/,
    ],
    ["several mains", { files: { "app.jar": zip(two) } }, "several-mains", /: [AB], [AB]\. Choose/],
    [
      "a zip that leads outside",
      { files: { "p.zip": zip({ "../Main.class": main }) } },
      "bad-path",
      /inside its folder/,
    ],
  ];
  for (const [name, options, code, message] of REFUSED) {
    test(name, async () => {
      await assert.rejects(glassjar.run(options), { name: "GlassjarError", code, message });
      const { status, stderr } = await cli(folderWith(options.files), [
        "--java",
        `${options.java ?? 25}`,
        ...Object.keys(options.files),
      ]);
      assert.equal(status, 1);
      assert.match(stderr, message);
    });
  }

  test("the fixes say what to offer", async () => {
    await assert.rejects(glassjar.run({ java: 8, files: modern }), { fixes: [{ kind: "java", java: 25 }] });
    await assert.rejects(glassjar.run({ files: two }), {
      fixes: [
        { kind: "main", class: "A" },
        { kind: "main", class: "B" },
      ],
    });
  });

  test("two versions of one class", () => {
    const files = { ...classesRunning(""), "Main (1).class": classesRunning("new Object();")["Main.class"]! };
    assert.throws(() => glassjar.examine(files), {
      code: "duplicate-class",
      message: /Main\.class and Main \(1\)\.class/,
    });
  });

  test("a missing dependency", async () => {
    const { exitCode, problem } = await glassjar.run({ files: { "Main.class": main } });
    assert.deepEqual([exitCode, problem?.code], [1, "missing-dependency"]);
    assert.match(problem!.message, /com\.example\.Main\$Inner.*Add the jar/);
  });

  for (const java of [8, 25] as const) {
    test(`a window on Java ${java}`, async () => {
      const files = classesRunning(
        'System.out.print(new java.awt.Point(1, 2).y + " " + java.awt.Color.RED.getRed()); new javax.swing.JFrame();',
      );
      const { stdout, problem } = await glassjar.run({ java, files });
      assert.deepEqual([stdout, problem?.code], ["2 255", "needs-window"]);
    });
  }

  test("no cut of a class or a jar fails in any other way", () => {
    for (const [name, bytes] of Object.entries({ "Main.class": main, "app.jar": jar })) {
      for (let length = 0; length < bytes.length; length++) {
        assert.throws(() => glassjar.examine({ [name]: bytes.subarray(0, length) }), {
          name: "GlassjarError",
          file: name,
        });
      }
    }
  });
});

test("examine finds the types of a source past comments, literals and annotations", () => {
  const text = `/* package no; */ package a . b; @SuppressWarnings({"class X {"}) final class First { char c = '{'; Object o = First.class; }
    public record Second(int x) { static class Nested { void main() {} } public static void main(String... a) { var s = """
      class Y {"""; } }`;
  const {
    classes: found,
    mainClasses,
    files,
  } = glassjar.examine({ "x.java": text, "Compact (1).java": "void main() {}" });
  assert.deepEqual(
    found.map(({ name }) => name),
    ["a.b.First", "a.b.Second", "Compact"],
  );
  assert.deepEqual(mainClasses, ["a.b.Second", "Compact"]);
  assert.deepEqual(Object.keys(files), ["a/b/Second.java", "Compact.java"]);
});

test("createJar makes a jar that java runs, however long its main class's name", () => {
  const name = `P${"x".repeat(150)}`;
  const jar = glassjar.createJar(javac({ [`${name}.java`]: mainClass('System.out.print("ok");', name) }), name);
  assert.equal(
    execFileSync(tool(25, "java"), ["-jar", "a.jar"], { cwd: folderWith({ "a.jar": jar }), encoding: "utf8" }),
    "ok",
  );
  assert.deepEqual(
    glassjar.listArchive("a.jar", jar).map((entry) => entry.name),
    ["META-INF/MANIFEST.MF", `${name}.class`],
  );
});
