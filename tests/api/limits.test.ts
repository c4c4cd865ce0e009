// Whatever a program does, or an input holds, the caller gets an answer and the next run works.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import type { Problem } from "../../www/api/index.ts";
import { classesRunning, command, folderWith, glassjar, javac, packageFolder, projectWith, zip } from "./support.ts";

const { limits, run, start } = glassjar;
const hello = classesRunning('System.out.print("hello");');
const printer = classesRunning(
  "char[] line = new char[9999]; java.util.Arrays.fill(line, (char) 120); while (true) System.out.println(line);",
);

afterEach(async () => assert.equal((await run({ files: hello })).stdout, "hello"));

test("input past a limit is refused before it is inflated", async () => {
  // Its directory claims a thousand times its size, which deflate can reach.
  const liar = zip({ "Main.class": new Uint8Array(randomBytes(limits.inputBytes / 1000)) });
  new DataView(liar.buffer).setUint32(Buffer.from(liar).lastIndexOf("PK\x01\x02") + 24, limits.inputBytes + 1, true);
  let nested = zip(hello);
  for (let depth = 0; depth < limits.zipNesting; depth++) nested = zip({ "inner.zip": nested });
  const many = Object.fromEntries(Array.from({ length: limits.inputFiles + 1 }, (_, index) => [`f${index}`, ""]));
  const inputs = [
    { "a.zip": liar },
    { "a.zip": nested },
    many,
    { "a.bin": new Uint8Array(limits.inputBytes + 1) },
    { "A.java": " ".repeat(limits.sourceBytes + 1) },
  ];
  for (const files of inputs) await assert.rejects(run({ files }), { code: "limit", message: /past the limit of/ });
});

test("endless printing that nobody reads ends at the limit", async () => {
  const { outcome, stdout, truncated } = await run({ files: printer });
  assert.deepEqual([outcome, stdout.length, truncated.stdout], ["limit", limits.keptOutput, true]);
});

test("a listener gets what the result cannot keep, and can stop it", async () => {
  let seen = 0;
  const program = start({
    files: printer,
    onStdout: (text) => (seen += text.length) > 2 * limits.keptOutput && program.stop(),
  });
  const { outcome, stdout, truncated } = await program.result;
  assert.deepEqual([outcome, stdout.length, truncated.stdout], ["stopped", limits.keptOutput, true]);
});

const RUNAWAYS: [name: string, body: string, error: RegExp][] = [
  [
    "allocation",
    "java.util.List<long[]> all = new java.util.ArrayList<>(); while (true) all.add(new long[100_000]);",
    /OutOfMemoryError: Java heap space/,
  ],
  ["recursion", "main(args);", /StackOverflowError/],
  [
    "thread creation",
    "while (true) { Thread t = new Thread(java.util.concurrent.locks.LockSupport::park); t.setDaemon(true); t.start(); }",
    /OutOfMemoryError: unable to create/,
  ],
  [
    "writing",
    'java.io.OutputStream out = new java.io.FileOutputStream("big"); byte[] block = new byte[1 << 20]; try { while (true) out.write(block); } finally { new java.io.File("big").delete(); }',
    /IOException: No space left on device/,
  ],
];
for (const [name, body, error] of RUNAWAYS) {
  test(`endless ${name} ends in Java's own error`, async () => {
    const { exitCode, stderr } = await run({ files: classesRunning(body) });
    assert.match(stderr.slice(0, 200), error);
    assert.equal(exitCode, 1);
  });
}

test("a deadlock is reported with who waits for what", async () => {
  const files = classesRunning(`Thread other = new Thread(() -> { synchronized (args) {} }, "other");
    synchronized (args) { other.start(); other.join(); }`);
  const { outcome, problem } = await run({ files });
  assert.equal(outcome, "deadlock");
  assert.match(problem!.message, /"main" waits for "other" to end[^]*"other" waits to lock .* which "main" holds/);
});

test("a crash of the VM is reported as our fault, with the output so far", async () => {
  const files = javac(
    {
      "Main.java": `public class Main { public static void main(String[] args) throws Exception {
    java.lang.reflect.Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
    field.setAccessible(true);
    System.out.print("before");
    System.out.flush();
    ((sun.misc.Unsafe) field.get(null)).putLong(0xFFFF_0000L, 1);
  } }`,
    },
    8,
    ["-XDignore.symbol.file"],
  );
  const { outcome, stdout, problem } = await run({ java: 8, files });
  assert.deepEqual([outcome, stdout, problem?.code], ["vm-fault", "before", "vm-fault"]);
  assert.match(problem!.message, /fault in Glassjar/);
});

test("a runtime file that is missing or damaged ends the run outside Java", async () => {
  const files = classesRunning(
    'try { new javax.script.SimpleBindings(); } catch (Throwable e) { System.out.print("caught"); }',
  );
  const source = join(packageFolder, "runtime");
  for (const damage of [false, true]) {
    const folder = join(folderWith(), "runtime");
    mkdirSync(folder);
    for (const name of readdirSync(source)) {
      const isPack = /^[0-9a-f]+\.bin$/.test(name);
      if (!isPack) symlinkSync(join(source, name), join(folder, name));
      else if (damage) writeFileSync(join(folder, name), "damaged");
    }
    const result = await run({ files, baseUrl: pathToFileURL(folder) }).catch((problem: Problem) => ({
      stdout: "",
      problem,
    }));
    assert.equal(result.stdout, "");
    assert.equal(result.problem!.code, "download-failed");
    assert.match(result.problem!.message, damage ? /is damaged/ : /could not be downloaded/);
  }
});

test("200 runs in a row leave memory flat, and the process ends by itself", async () => {
  const cwd = projectWith({
    ...hello,
    "repeat.mjs": `import { readFileSync } from "node:fs";
      import { run } from "glassjar";
      const files = { "Main.class": readFileSync("Main.class") };
      const peaks = [0, 0];
      for (let i = 0; i < 200; i++) {
        if ((await run({ files })).stdout !== "hello") process.exit(1);
        peaks[i < 100 ? 0 : 1] = Math.max(peaks[i < 100 ? 0 : 1], process.memoryUsage.rss());
      }
      console.log(JSON.stringify(peaks));`,
  });
  const { stdout } = await command(process.execPath, ["repeat.mjs"], { cwd });
  const [first, second] = JSON.parse(stdout) as [number, number];
  // A leaked VM a run would add over a gigabyte.
  assert.ok(second - first < 100 << 20, `the peak grew from ${first} to ${second} bytes`);
});
