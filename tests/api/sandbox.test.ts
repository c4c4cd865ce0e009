// The guest reaches nothing that it was not given.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { isRuntimeFileName } from "../../www/api/runtime-names.ts";
import { importName, sandboxImports } from "../../www/api/vm/sandbox.ts";
import { mountHost } from "../../www/cli/mounts.ts";
import { javas, root } from "../support/jvm.ts";
import { classesRunning, cli, folderWith, glassjar, packageFolder, under, zip } from "./support.ts";

const runtime = join(packageFolder, "runtime");
const module = new WebAssembly.Module(
  readFileSync(
    join(
      runtime,
      readdirSync(runtime).find((name) => name.endsWith(".wasm"))!,
    ),
  ),
);
const imports = WebAssembly.Module.imports(module);

const reader = classesRunning(`for (String name : args) {
    try { System.out.println(new String(java.nio.file.Files.readAllBytes(java.nio.file.Paths.get(name)))); }
    catch (java.io.IOException e) { System.out.println("refused"); }
  }`);

test("the wasm imports exactly what docs/security.md explains", () => {
  const table = readFileSync(join(root, "docs/security.md"), "utf8").matchAll(/^\| (`.*?) \|/gm);
  const documented = [...table].flatMap(([, cell]) => cell!.replaceAll("`", "").split(", "));
  assert.deepEqual([...new Set(imports.map(({ name }) => importName(name)))].toSorted(), documented.toSorted());
  assert.ok(imports.every(({ kind }) => kind === "function"));
});

test("an import that is not on the list is not linked", () => {
  const name = [...new TextEncoder().encode("__wbg_call_0123456789abcdef")];
  const section = [1, 1, 0x6d, name.length, ...name, 0, 0];
  const bytes = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 4, 1, 0x60, 0, 0, 2, section.length, ...section);
  assert.throws(() => sandboxImports(new WebAssembly.Module(bytes), { m: {} }), /not on the sandbox's list/);
});

test("the generic setter only adds own data to plain objects", () => {
  const { module: namespace, name } = imports.find((entry) => importName(entry.name) === "set")!;
  const glue = { [namespace]: Object.fromEntries(imports.map((entry) => [entry.name, () => {}])) };
  const set = sandboxImports(module, glue)[namespace]![name] as (...args: unknown[]) => void;
  const plain = {};
  set(plain, "__proto__", { inherited: true });
  assert.equal(Object.getPrototypeOf(plain), Object.prototype);
  for (const target of [new Error(), () => {}, Object.prototype, Object.freeze({})])
    assert.throws(() => set(target, "x", 1), TypeError);
});

test("a runtime file's name cannot lead out of its folder", () => {
  assert.ok(readdirSync(runtime).every(isRuntimeFileName));
  for (const name of [
    "../a.bin",
    "/a.bin",
    "a/b.bin",
    "a\\b.bin",
    "file:a.bin",
    "%2e%2e.bin",
    "a.bin?x",
    "a.bin\n",
    "",
  ]) {
    assert.equal(isRuntimeFileName(name), false, name);
  }
});

for (const java of javas) {
  test(`no environment, host file, process or network on Java ${java}`, async (context) => {
    let connections = 0;
    const server = createServer((socket) => (connections++, socket.destroy()));
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    context.after(() => server.close());
    const secret = join(folderWith({ "secret.txt": "secret" }), "secret.txt");
    const files = classesRunning(`System.out.println(System.getenv() + " " + new java.io.File(args[0]).exists());
      try { new java.net.Socket("127.0.0.1", Integer.parseInt(args[1])); } catch (java.io.IOException e) { System.out.println("no socket"); }
      try { new ProcessBuilder("true").start(); } catch (java.io.IOException e) { System.out.println("no process"); }`);
    const args = [secret, `${(server.address() as { port: number }).port}`];
    const expected = "{} false\nno socket\nno process\n";
    assert.equal((await glassjar.run({ java, files, args })).stdout, expected);
    assert.equal((await cli(folderWith(files), ["--java", `${java}`, "Main", ...args])).stdout, expected);
    assert.equal(connections, 0);
  });
}

test("a mount ends at its edge, through .. and through links", async () => {
  const cwd = folderWith({ ...under("classes/", reader), "data/a.txt": "a", "secret.txt": "secret" });
  symlinkSync("a.txt", join(cwd, "data/inside"));
  symlinkSync("../secret.txt", join(cwd, "data/relative"));
  symlinkSync(join(cwd, "secret.txt"), join(cwd, "data/absolute"));
  symlinkSync("..", join(cwd, "data/parent"));
  const paths = ["a.txt", "inside", "relative", "absolute", "parent/secret.txt", "../secret.txt"].map(
    (name) => `/data/${name}`,
  );
  const { stdout } = await cli(cwd, [
    "--mount",
    "data:/data",
    "-cp",
    "classes",
    "Main",
    ...paths,
    "secret.txt",
    "classes/../secret.txt",
  ]);
  assert.equal(stdout, `a\na\n${"refused\n".repeat(6)}`);
});

test("an implied class path shows classes alone", async () => {
  const cwd = folderWith({ ...reader, "secret.txt": "secret" });
  for (const target of ["Main", "Main.class"]) {
    assert.equal(
      (await cli(cwd, [target, "secret.txt", "/classes/secret.txt", join(cwd, "secret.txt")])).stdout,
      "refused\n".repeat(3),
    );
  }
});

test("only a :rw mount is written to the host", async () => {
  const cwd = folderWith({
    ...classesRunning(
      `for (String name : args) try { new java.io.FileOutputStream(name).write(65); } catch (java.io.IOException e) { System.out.print(name); }`,
    ),
    "in/keep": "",
    "out/keep": "",
  });
  const { stdout } = await cli(cwd, [
    "--mount",
    "in:in",
    "--mount",
    "out:out:rw",
    "-cp",
    ".",
    "Main",
    "in/x",
    "out/x",
    "x",
  ]);
  assert.equal(stdout, "in/x");
  assert.deepEqual(
    [existsSync(join(cwd, "in/x")), readFileSync(join(cwd, "out/x"), "utf8"), existsSync(join(cwd, "x"))],
    [false, "A", false],
  );
});

test("a manifest cannot name what lies outside its jar's folder, or is no jar", async () => {
  const head = "Main-Class: Main\nClass-Path: ../outside.jar link.jar secret.txt ./\n";
  const cwd = folderWith({
    "app/app.jar": zip({
      "META-INF/MANIFEST.MF": head,
      ...classesRunning('System.out.print(new java.io.File("app").list().length); Class.forName("Gone");'),
    }),
    "app/secret.txt": "secret",
    "outside.jar": zip({ "a.txt": "a" }),
  });
  symlinkSync("../outside.jar", join(cwd, "app/link.jar"));
  const { stdout, stderr } = await cli(cwd, ["-jar", "app/app.jar"]);
  assert.equal(stdout, "1");
  assert.match(stderr, /Class-Path entries were skipped.*\.\.\/outside\.jar.*link\.jar/);
});

test("the host checks again what a corrupted VM might ask of a mount", () => {
  const folder = realpathSync(folderWith({ "data/a.txt": "a", "secret.txt": "secret" }));
  symlinkSync("..", join(folder, "data/parent"));
  symlinkSync("../secret.txt", join(folder, "data/link"));
  const hostPath = join(folder, "data");
  const host = mountHost([
    { hostPath, guestPath: "/ro", writable: false },
    { hostPath, guestPath: "/rw", writable: true },
  ]);
  const attempts = [
    ...["../secret.txt", "/secret.txt", "parent/secret.txt", "link", "a.txt\0"].map(
      (path) => () => host.open(0, path, false),
    ),
    () => host.list(0, "parent"),
    () => host.open(0, "a.txt", true),
    () => host.open(2, "", false),
    () => host.change(0, "new", "create-file", "", 0),
    () => host.change(1, "link", "set-permissions", "", 0),
    () => host.change(1, "a.txt", "rename", "parent/moved", 0),
    () => host.change(1, "", "remove", "", 0),
    () => host.write(1, 0, Uint8Array.of(65)),
  ];
  for (const attempt of attempts) assert.throws(attempt, (error) => typeof error === "number", String(attempt));
  host.close(host.open(0, "a.txt", false));
});
