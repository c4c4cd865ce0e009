// Uploads and the virtual class path.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { folderWith, glassjar, javac, mainClass, under, zip } from "../api/support.ts";
import { hotspot, jar } from "../support/jvm.ts";
import { pages, serveSite, Site } from "./support.ts";

const [open, { url }] = [await pages(), await serveSite()];
const visit = async (context: TestContext, fragment = "") => new Site(await open(context, url + fragment));

const classes = javac(
  {
    "Lazy.java": `${mainClass("new Needed(); Spare spare = null;", "Lazy")}
    class Needed { static { System.out.println("加载：Needed"); } }
    class Spare { static { System.out.println("加载：Spare"); } }`,
    "Family.java": mainClass(
      "for (ClassLoader l = ClassLoader.getSystemClassLoader(); ; l = l.getParent()) { System.out.println(l); if (l == null) break; }",
      "Family",
    ),
    "SumTest.java":
      "public class SumTest { @org.junit.Test public void adds() { org.junit.Assert.assertEquals(4, 2 + 2); } }",
  },
  8,
  ["-cp", jar("junit4")],
);
const only = (...names: string[]) =>
  Object.fromEntries(names.map((name) => [`${name}.class`, classes[`${name}.class`] ?? ""]));

test("uploaded classes run on Java 8, and the events show delegation and lazy loading", async (context) => {
  const site = await visit(context);
  await site.chooseJava(8);
  await site.upload(only("Lazy", "Needed", "Spare"));
  assert.equal(await site.run(), "加载：Needed\n");
  assert.match(await site.row("Spare").innerText(), /never loaded/);
  await site.tab("Events");
  await site.field("Search classes").fill("Needed");
  const rows = await site
    .row("Needed")
    .evaluateAll((all) =>
      all.map((row) => `${row.querySelector(".kind")?.textContent} ${row.querySelector(".tag")?.textContent}`),
    );
  assert.deepEqual(
    rows.filter((row) => !row.startsWith("resolve")),
    [
      "request app",
      "request ext",
      "request bootstrap",
      "miss bootstrap",
      "miss ext",
      "load app",
      "verify app",
      "prepare app",
      "initialize app",
      "initialized app",
      "use app",
    ],
  );

  await site.upload(only("Family"));
  assert.match(
    await site.run(),
    /^sun\.misc\.Launcher\$AppClassLoader@\w+\nsun\.misc\.Launcher\$ExtClassLoader@\w+\nnull\n$/,
  );
  await site.field("Main class").fill("");
  assert.match(await site.run("Could not start"), /Several classes have a main method/);
  assert.equal(await site.run(undefined, "Start Lazy"), "加载：Needed\n");
});

test("JUnit runs a test from uploaded jars, which can be browsed, removed and brought back", async (context) => {
  const site = await visit(context);
  await site.chooseJava(8);
  await site.upload({
    "junit4.jar": readFileSync(jar("junit4")),
    "hamcrest.jar": readFileSync(jar("hamcrest")),
    ...only("SumTest"),
  });
  await site.field("Main class").fill("org.junit.runner.JUnitCore");
  await site.field("Arguments").fill("SumTest");
  assert.match(await site.run(), /OK \(1 test\)/);

  await site.page
    .getByRole("listitem", { name: "junit4.jar" })
    .getByRole("button", { name: /entries/ })
    .click();
  await site.field("Find in junit4.jar").fill("manifest");
  await site.page.getByRole("option", { name: "META-INF/MANIFEST.MF" }).click();
  await site.page.getByText("Manifest-Version").waitFor();
  await site.page.keyboard.press("Escape");

  await site.click("Remove junit4.jar");
  await site.click("Undo");
  await site.click("Remove hamcrest.jar");
  assert.match(await site.run("Exited with code 1"), /needs the class org\.hamcrest/);
});

test("a jar runs by its manifest, and a bad file is named while the others stay", async (context) => {
  const site = await visit(context);
  await site.upload({
    "app.jar": glassjar.createJar(only("Lazy", "Needed"), "Lazy"),
    "lib.jar": "<!doctype html><title>404</title>",
  });
  assert.match(await site.page.getByRole("alert").innerText(), /lib\.jar/);
  assert.equal(await site.run(), "加载：Needed\n");
  await site.page.reload();
  assert.equal(await site.run(), "加载：Needed\n");
});

test("a class that is too new offers the switch", async (context) => {
  const site = await visit(context);
  await site.chooseJava(8);
  await site.upload(javac({ "Main.java": mainClass('System.out.print("new");') }, 25));
  await site.run("Could not start");
  assert.equal(await site.run(undefined, "Switch to Java 25"), "new");
});

test("a picked folder, a dropped zip and a source in GBK come together, and download as a jar", async (context) => {
  const site = await visit(context);
  const [before = "", after = ""] = mainClass('System.out.print("?"); new Needed(); Family.class.getName();').split(
    "?",
  );
  await site.upload({
    "Main.java": Buffer.concat([Buffer.from(before), Buffer.from([0xc4, 0xe3, 0xba, 0xc3]), Buffer.from(after)]),
  });
  await site.field("Encoding").selectOption("GBK");
  await site.click("Read with this encoding");
  await site.field("Upload a folder").setInputFiles(join(folderWith(under("out/production/", only("Needed"))), "out"));
  await site.page.getByRole("listitem", { name: "out" }).waitFor();
  await site.page.evaluate(
    (bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "project.zip"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [...zip(under("project/target/classes/", only("Family")))],
  );
  await site.page.getByRole("listitem", { name: "project" }).waitFor();
  await site.field("Main class").fill("Main");
  assert.equal(await site.run(), "你好加载：Needed\n");

  const path = [await site.download("Download src as a jar"), folderWith(only("Needed", "Family"))].join(":");
  assert.equal((await hotspot(25, ["-cp", path, "Main"])).stdout, "你好加载：Needed\n");

  await site.field("Place of out").selectOption("folder");
  await site.field("Folder path of out").fill("D:/test");
  await site.upload({ "Secret.class": "not a class" });
  await site.click("Keep it in a plain folder, for a custom loader");
  await site.type(
    mainClass(
      'System.out.print(new java.io.File("D:\\\\test\\\\Needed.class").exists() + " " + new java.io.File("data/Secret.class").length());',
    ),
  );
  assert.equal(await site.run(), "true 11");
});
