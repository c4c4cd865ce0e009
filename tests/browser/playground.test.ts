// Editing, running and watching. The tests share one tab, as a user's visit does, and each opens its own project.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { mainClass } from "../api/support.ts";
import { pages, serveSite, Site } from "./support.ts";

const open = await pages();
const site = new Site(await open({ after }, (await serveSite()).url));
const { page } = site;

const ALL_PHASES = ["load", "verify", "prepare", "resolve", "initialize", "use"];

test("the first lesson runs, and a one-line change makes a class arrive", async () => {
  assert.equal(await site.run(), "Main is initialized\nKettle is initialized\nthe kettle is on\n");
  assert.deepEqual(await site.phases(site.row("Kettle")), ALL_PHASES);
  assert.match(await site.row("Toaster").innerText(), /never loaded/);
  assert.match(await site.why(site.row("Kettle")), /loaded by app because Main\.main\(Main\.java:5\) refers to it/);
  assert.match(await site.why(site.row("Toaster")), /never loaded: no instruction that ran needed it/);

  assert.match(await site.run(undefined, "Make this change"), /Toaster is initialized/);
  assert.match(await site.editor.innerText(), /toaster = new Toaster\(\)/);
  assert.deepEqual(await site.phases(site.row("Toaster")), ALL_PHASES);
  assert.match(await site.inspector.innerText(), /initialized because Main\.main\(Main\.java:8\) made an instance/);
});

test("an unknown class is marked in place, and offered with the runtime that has it", async () => {
  await site.write(mainClass('System.out.print("扩展：" + ZipInfo.class.getClassLoader());', "Loaders"));
  assert.match(await site.run("Did not compile"), /Main\.java:1: error: cannot find symbol/);
  assert.equal(await site.editor.locator(".cm-lintRange-error").innerText(), "ZipInfo");
  const output = await site.run(undefined, "Switch to Java 8 and import com.sun.nio.zipfs.ZipInfo");
  assert.match(output, /^扩展：sun\.misc\.Launcher\$ExtClassLoader@\w+$/);
  assert.equal(await site.field("Java version").inputValue(), "8");

  await site.write(`package demo;\n${mainClass("System.out.print(new BitSet());")}`);
  await site.run("Did not compile");
  assert.equal(await site.run(undefined, "Import java.util.BitSet"), "{}");
});

test("a stack trace leads to its line", async () => {
  await site.write(
    `${mainClass("Helper.fail();")}\nclass Helper {\n  static void fail() {\n    throw new Error();\n  }\n}`,
  );
  await site.run("Exited with code 1");
  await site.console.getByRole("link", { name: "Main.java:4" }).click();
  assert.match(await site.editor.locator(".cm-pointed").innerText(), /throw new Error/);
});

test("arguments, VM options, a data file and typed input reach the program", async () => {
  await site.write(
    mainClass(`
    System.out.println(String.join("|", args) + " " + System.getProperty("colour"));
    System.out.println(java.nio.file.Files.readAllLines(java.nio.file.Paths.get("input.txt")));
    for (int c; (c = System.in.read()) >= 0; ) System.out.print(Character.toUpperCase((char) c));`),
  );
  await site.field("Arguments").fill('one "two words" D:\\x');
  await site.field("VM options").fill("-Dcolour=teal");
  await page.getByRole("region", { name: "Editor" }).getByRole("button", { name: "New file" }).click();
  await site.field("Name").fill("input.txt");
  await site.click("OK");
  await page.getByRole("textbox", { name: "Source of input.txt" }).fill("some data");
  await site.run("Waiting for input");
  await page.keyboard.type("abc\n");
  await site.console.getByText("ABC", { exact: true }).waitFor();
  await site.click("End input");
  await site.status("Exited with code 0");
  assert.equal(await site.output(), "one|two words|D:\\x teal\n[some data]\nabc\nABC\n");
});

test("the tree shows a request going up and coming down, and the class path shows what is shadowed", async () => {
  await site.open("lesson=delegation");
  await site.run();
  await site.why(site.row("Local"));
  const hops = await site.events
    .getByRole("group", { name: "Loaders" })
    .getByRole("listitem")
    .evaluateAll((loaders) =>
      loaders.flatMap((loader) =>
        [...loader.querySelectorAll(".hop")].map(
          (hop) => `${hop.textContent} ${loader.querySelector("strong")?.textContent}`,
        ),
      ),
    );
  const route = hops.toSorted((a, b) => parseInt(a) - parseInt(b)).map((hop) => hop.replace(/^\d+ /, ""));
  assert.deepEqual(route, [
    "asked app",
    "asked ext",
    "asked bootstrap",
    "missed bootstrap",
    "missed ext",
    "defined app",
  ]);

  await site.events.getByRole("button", { name: /^ext/ }).click();
  assert.match(await site.events.locator(".loader-details").innerText(), /ExtClassLoader[^]*\/extension[^]*Shared/);
  assert.match(await site.why(site.row("Shared")), /The copy in src is shadowed/);
  await site.tab("Class path");
  await page.getByText("Shared is shadowed by extension").waitFor();
  await site.field("Place of extension").selectOption("app");
  await page.getByText("Shared is shadowed by src").waitFor();
  assert.match(await site.run(), /Shared, from src/);
  await site.click("Search extension earlier");
  assert.match(await site.run(), /Shared, from extension/);
});

test("the console keeps step with the timeline", async () => {
  await site.open("lesson=lazy-loading");
  await site.run();
  await site.row("Kettle").getByRole("img", { name: "load" }).click();
  assert.deepEqual(await site.console.locator(".block:not(.future)").allTextContents(), ["Main is initialized\n"]);
  await site.console.getByText("Kettle is initialized").click();
  assert.deepEqual(await site.console.locator(".future").allTextContents(), ["the kettle is on\n"]);
  await site.click("Replay");
  await site.console.locator(".future").waitFor({ state: "detached" });
});

test("events can be searched, filtered and exported", async () => {
  await site.open("lesson=start-up");
  await site.run();
  await site.field("Search classes").fill("launcher");
  assert.equal(await site.row("sun.misc.Launcher").count(), 0);
  await site.field("JDK classes").check();
  await site.row("sun.misc.Launcher").waitFor();
  await site.field("JDK classes").uncheck();
  await site.field("Search classes").fill("");
  await site.tab("Events");
  await site.field("Kind of event").selectOption("miss");
  assert.deepEqual(await site.row("Main").locator(".tag").allTextContents(), ["bootstrap", "ext"]);
  await site.field("Kind of event").selectOption("");
  await site.tab("Timeline");

  const lines = readFileSync(await site.download("Export as JSON Lines"), "utf8")
    .trimEnd()
    .split("\n");
  const events = lines.map((line) => JSON.parse(line) as { kind: string; class: string; loader: string });
  assert.equal(events.find((event) => event.kind === "load" && event.class === "Main")?.loader, "app");
});

test("Why? follows a chain of causes, and explains what failed", async () => {
  await site.open("lesson=load");
  await site.run();
  assert.match(
    await site.why(site.row("Instrument")),
    /superclass of Violin, and Violin was requested because Main\.main\(Main\.java:4\) called ClassLoader\.loadClass/,
  );
  assert.match(await site.why(site.row("Violin")), /never initialized/);
  await site.run("Exited with code 1", "Make this change");
  assert.match(await site.why(site.row("Viola")), /Viola was never loaded[^]*app: .*\/app\/src/);

  await site.open("lesson=verify");
  await site.run();
  assert.deepEqual(await site.phases(site.row("Shelter")), ["load", "verify failed"]);
  assert.match(await site.why(site.row("Shelter")), /failed to verify, with java\.lang\.VerifyError/);
  assert.match(await site.why(site.row("Dog")), /the verifier needed it to check Shelter/);
});

test("a cast between two loaders' copies is explained", async () => {
  await site.open("lesson=two-loaders");
  await site.type(
    mainClass(`
    java.net.URL[] path = { new java.io.File("copy").toURI().toURL() };
    Coin coin = (Coin) new java.net.URLClassLoader(path, null).loadClass("Coin").getConstructor().newInstance();`),
  );
  await site.run("Exited with code 1");
  assert.equal(await site.row("Coin").count(), 2);
  await site.click("Why?");
  assert.match(
    await site.inspector.innerText(),
    /URLClassLoader#1 also defined a class named Coin[^]*ClassCastException/,
  );
});

test("stepping pauses the VM, and the inspector shows fields and references change", async () => {
  await site.open("lesson=prepare");
  await site.field("Pause at phase").selectOption("prepare");
  await site.field("Pause at class").fill("Oven");
  assert.equal(await site.run("Paused", "Step"), "");
  await site.tab("Fields");
  const cells = (name: string) => site.inspector.getByRole("row").filter({ hasText: name }).getByRole("cell");
  assert.deepEqual((await cells("degrees").allInnerTexts()).slice(1), ["0", "0"]);
  await site.tab("Constant pool");
  await cells("Oven.degrees").getByText("symbolic").waitFor();

  await site.field("Pause at phase").selectOption("initialized");
  await site.click("Step");
  await cells("Oven.degrees").getByText("direct").waitFor();
  assert.equal(await site.output(), "early: 0 false null 250\n");
  await site.tab("Fields");
  await cells("degrees").getByText("180").waitFor();

  await site.click("Continue");
  await site.status("Exited with code 0");
  await site.why(site.row("Oven"));
  await site.tab("Bytecode");
  await site.inspector.getByText(/sipush\s+180/).waitFor();
  await site.tab("Why?");
});

test("a folder is recompiled into the running program, and the old class is unloaded", async () => {
  await site.open("lesson=hot-reload");
  assert.match(await site.run("Waiting for input"), /first draft/);
  await site.tab("plugin/Plugin.java");
  await site.type('public class Plugin implements Runnable { public void run() { System.out.println("reloaded"); } }');
  await site.click("Recompile plugin");
  await page.getByText("The program now sees the new plugin.").waitFor();
  await site.field("Standard input").press("Enter");
  await site.console.getByText("reloaded").waitFor();
  assert.equal((await site.phases(site.row("Plugin").first())).at(-1), "unload");
  await site.click("Stop");
  await site.status("Stopped");
});

test("a deadlock says who waits for what", async () => {
  await site.open("lesson=waiting-threads");
  assert.match(await site.run("Deadlock", "Make this change"), /reader[^]*Table/);
});

test("an endless loop leaves the page usable, and Stop ends it", async () => {
  await site.write(mainClass('System.out.println("looping"); while (true) {}'));
  await site.click("Run");
  await site.console.getByText("looping").waitFor();
  await site.type(mainClass('System.out.print("next");'));
  await site.click("Stop");
  await site.status("Stopped");
  assert.equal(await site.run(), "next");
});

test("endless output keeps its end, says so, and can be stopped", async () => {
  await site.write(mainClass('for (long i = 0; ; i++) System.out.println("this is line number " + i);'));
  await site.click("Run");
  await page.getByText("Earlier output was dropped").waitFor();
  await site.click("Stop");
  await site.status("Stopped");
  const output = await site.output();
  assert.ok(output.length <= 2_000_000 && !output.includes("number 0\n"));
  await page.waitForFunction(
    (view) => view && view.scrollHeight - view.scrollTop - view.clientHeight < 2,
    await page.locator(".console-body").elementHandle(),
  );
});

test("with 100,000 events only the rows in view are drawn", async () => {
  await site.write(
    mainClass(`
    ClassLoader empty = new ClassLoader(null) {};
    for (int i = 0; i < 25000; i++) try { empty.loadClass("Absent" + i); } catch (ClassNotFoundException e) {}`),
    8,
  );
  await site.run();
  await site.tab("Events");
  const list = site.events.getByRole("listbox");
  assert.ok(Number(await list.getByRole("option").first().getAttribute("aria-setsize")) >= 100_000);
  await list.press("End");
  await site.row("Absent24999").first().waitFor();
  assert.ok((await list.getByRole("option").count()) < 100);
  await site.tab("Timeline");
});

test("output, class names and file names stay text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  await site.write(
    mainClass(`System.out.print("${markup}"); try { Class.forName("${markup}"); } catch (Exception e) {}`),
  );
  await site.upload({ [`${markup}.txt`]: markup });
  assert.equal(await site.run(), markup);
  assert.match(await site.why(site.row(markup)), /^<img src=x onerror=alert\(1\)> was never loaded/);
  assert.equal(await page.locator("main img").count(), 0);
  const policy = await page.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute("content");
  assert.match(policy ?? "", /script-src 'self' 'wasm-unsafe-eval';/);
});
