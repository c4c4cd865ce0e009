// The main path in Firefox, through WebDriver: Playwright drives only its own patched build.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { classesRunning, folderWith } from "../api/support.ts";
import { root } from "../support/jvm.ts";
import { GIVE_UP_MS, serveSite } from "./support.ts";

const FIREFOX = join(root, ".toolchain/firefox/bin");

async function command<Value>(url: string, body?: object, method = "POST"): Promise<Value> {
  const response = await fetch(url, {
    method,
    headers: { "content-type": "application/json" },
    body: body && JSON.stringify(body),
  });
  const { value } = (await response.json()) as { value: Value };
  assert.ok(response.ok, JSON.stringify(value));
  return value;
}

test("Firefox edits, runs, explains, takes an upload and stops it", async (context) => {
  const driver = spawn(join(FIREFOX, "geckodriver"), ["--port", "0", "--websocket-port", "0"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const address = await new Promise<string>((resolve, reject) => {
    driver.on("error", reject).on("exit", () => reject(new Error("geckodriver ended")));
    createInterface(driver.stdout).on("line", (line) => /Listening on (\S+)/.exec(line)?.slice(1).forEach(resolve));
  });
  let session = "";
  context.after(async () => {
    if (session) await command(session, undefined, "DELETE");
    driver.kill();
  });
  const options = {
    binary: join(FIREFOX, "FirefoxApp/firefox"),
    args: ["--headless", "--width=1440", "--height=1000"],
  };
  const capabilities = { alwaysMatch: { "moz:firefoxOptions": options, timeouts: { implicit: GIVE_UP_MS } } };
  session = `http://${address}/session/${(await command<{ sessionId: string }>(`http://${address}/session`, { capabilities })).sessionId}`;

  const find = async (xpath: string) =>
    `${session}/element/${Object.values(await command<object>(`${session}/element`, { using: "xpath", value: xpath }))[0]}`;
  const click = async (xpath: string) => command(`${await find(xpath)}/click`, {});
  const press = (name: string) => click(`//button[normalize-space()="${name}"]`);
  const textAt = async (xpath: string) => command<string>(`${await find(xpath)}/text`, undefined, "GET");
  const consoleWith = (text: string) => textAt(`//*[@role="log"][contains(., "${text}")]`);

  await command(`${session}/url`, { url: (await serveSite()).url });
  await press("Run");
  assert.equal(await consoleWith("the kettle is on"), "Main is initialized\nKettle is initialized\nthe kettle is on");
  await press("Make this change");
  await consoleWith("Toaster is initialized");
  await click('//*[@role="option"]//*[@title="Toaster"]');
  assert.match(
    await textAt('//*[@class="why"][contains(., "Toaster")]'),
    /loaded by app because Main\.main\(Main\.java:8\)/,
  );

  const upload = join(folderWith(classesRunning('System.out.println("looping"); while (true) {}')), "Main.class");
  await command(`${await find('//label[normalize-space()="Add files"]/input')}/value`, { text: upload });
  await find('//li[@aria-label="classes"]');
  await click('//option[.="Java 8"]');
  await press("Run");
  await consoleWith("looping");
  await press("Stop");
  await find('//*[@role="status"][.="Stopped"]');
});
