// Files where a case cannot serve: jars that need the JDK's tools, and what Glassjar does unlike HotSpot on purpose.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";

import { unzipSync } from "fflate";

import { classesRunning, folderWith, javac, mainClass, zip } from "./api/support.ts";
import { glassjar, hotspot, type Java, javas, tool } from "./support/jvm.ts";

const MANIFEST = { "META-INF/MANIFEST.MF": "Manifest-Version: 1.0\nMain-Class: Main\n" };

async function assertSameAsHotSpot(java: Java, args: string[], expected: RegExp): Promise<void> {
  const [ours, theirs] = await Promise.all([glassjar(java, args), hotspot(java, args)]);
  assert.match(theirs.stdout, expected);
  assert.equal(ours.stdout, theirs.stdout, ours.stderr);
}

/** What a program prints that tries each statement in turn: `ok`, or the exception. */
async function outcomesOf(java: Java, statements: string[]): Promise<string[]> {
  const body = statements.map(
    (code) => `try { ${code}; System.out.println("ok"); } catch (Exception e) { System.out.println(e); }`,
  );
  const { stdout, stderr } = await glassjar(java, ["-cp", folderWith(classesRunning(body.join("\n"))), "Main"]);
  assert.equal(stderr, "");
  return stdout.trimEnd().split("\n").filter(Boolean);
}

function signedJars(): string {
  const classes = classesRunning(`
    System.out.println(((java.security.cert.X509Certificate) Main.class.getSigners()[0]).getSubjectX500Principal());
    try { java.io.InputStream in = Main.class.getResourceAsStream("data.txt"); while (in.read() >= 0) {} System.out.println("intact"); }
    catch (SecurityException e) { System.out.println(e); }`);
  const cwd = folderWith({ "signed.jar": zip({ ...MANIFEST, ...classes, "data.txt": "one" }) });
  const store = ["-keystore", "keys", "-storepass", "password", "-keypass", "password"];
  execFileSync(tool(8, "keytool"), ["-genkeypair", "-keyalg", "RSA", "-dname", "CN=Test", ...store], {
    cwd,
    stdio: "pipe",
  });
  execFileSync(tool(8, "jarsigner"), [...store, "signed.jar", "mykey"], { cwd });
  const members = unzipSync(readFileSync(join(cwd, "signed.jar")));
  writeFileSync(join(cwd, "changed.jar"), zip({ ...members, "data.txt": "two" }));
  return cwd;
}

/** A jar of `count` classes, whose main loads every tenth. They are one class file, renamed in place. */
function jarOfClasses(count: number): string {
  const { "C00000.class": model, ...main } = javac({
    "C00000.java": "public class C00000 {}",
    "Main.java": mainClass(`int loaded = 0;
      for (int i = 0; i < ${count}; i += 10, loaded++) Class.forName("C" + Integer.toString(100000 + i).substring(1));
      System.out.println(loaded + " loaded");`),
  });
  const text = Buffer.from(model ?? []).toString("latin1");
  const names = Array.from({ length: count }, (_, index) => `C${String(index).padStart(5, "0")}`);
  const classes = names.map(
    (name) => [`${name}.class`, Buffer.from(text.replaceAll("C00000", name), "latin1")] as const,
  );
  return join(
    folderWith({ "big.jar": zip({ ...MANIFEST, ...main, ...Object.fromEntries(classes) }, { level: 1 }) }),
    "big.jar",
  );
}

const signed = signedJars();
const big = jarOfClasses(50_000);

for (const java of javas) {
  await describe(`Java ${java}`, () => {
    void it("checks a signed jar", async () => {
      await assertSameAsHotSpot(java, ["-jar", join(signed, "signed.jar")], /CN=Test\nintact/);
      await assertSameAsHotSpot(java, ["-jar", join(signed, "changed.jar")], /digest error for data\.txt/);
    });

    void it("loads from a jar of 50,000 classes, on the class path and on the boot path", async () => {
      await assertSameAsHotSpot(java, ["-jar", big], /^5000 loaded/);
      await assertSameAsHotSpot(java, [`-Xbootclasspath/a:${big}`, "-cp", folderWith(), "Main"], /^5000 loaded/);
    });

    void it("says why there is no network, process or window", async () => {
      const outcomes = await outcomesOf(java, [
        'new java.net.Socket("localhost", 9)',
        'java.nio.channels.SocketChannel.open(new java.net.InetSocketAddress("localhost", 9))',
        "new java.net.ServerSocket(0)",
        "new java.net.DatagramSocket()",
        "java.nio.channels.Selector.open()",
        'new java.net.URL("http://example.invalid/").openStream()',
        'java.net.InetAddress.getByName("example.invalid")',
        'Runtime.getRuntime().exec(new String[] {"true"})',
        "new javax.swing.JFrame()",
      ]);
      const expected = [
        /^java\.net\.ConnectException: .*no network access/,
        /^java\.net\.ConnectException: .*no network access/,
        /^java\.net\.BindException: .*no network access/,
        /^java\.net\.SocketException: .*no network access/,
        /^java\.net\.SocketException: .*no network access/,
        /^java\.net\.UnknownHostException: example\.invalid/,
        /^java\.net\.UnknownHostException: example\.invalid/,
        /^java\.io\.IOException: Cannot run program "true".*cannot start processes/,
        /^java\.awt\.HeadlessException: .*no screen/,
      ];
      assert.equal(outcomes.length, expected.length, outcomes.join("\n"));
      expected.forEach((pattern, index) => assert.match(outcomes[index] ?? "", pattern));
    });

    void it("takes Windows paths, enforces permissions and keeps the runtime read-only", async () => {
      const outcomes = await outcomesOf(java, [
        'new java.io.FileOutputStream("D:\\\\note.txt").close()',
        'new java.net.URL("file:/D:/note.txt").openStream().close()',
        'new java.io.File("d:/note.txt").toURI().toURL().openStream().close()',
        'new java.io.File("D:/note.txt").setReadOnly(); new java.io.FileOutputStream("D:/note.txt")',
        'java.nio.file.Files.delete(java.nio.file.Paths.get(System.getProperty("java.home"), "lib/tzdb.dat"))',
        'new java.io.RandomAccessFile("huge", "rw").setLength(1L << 40)',
      ]);
      assert.deepEqual(outcomes, [
        "ok",
        "ok",
        "ok",
        "java.io.FileNotFoundException: D:/note.txt (Permission denied)",
        `java.nio.file.AccessDeniedException: ${java === 8 ? "/jdk8/jre" : "/jdk25"}/lib/tzdb.dat`,
        "java.io.IOException: No space left on device",
      ]);
    });
  });
}
