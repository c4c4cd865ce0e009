// Keyboard use, contrast and names, both themes, both languages, and a phone's width.

import axe from "axe-core";
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pages, serveSite, Site } from "./support.ts";

const open = await pages();
const site = new Site(
  await open({ after }, `${(await serveSite()).url}#lesson=delegation`, { reducedMotion: "reduce" }),
);
const { page } = site;

async function assertAccessible(): Promise<void> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)),
    [],
  );
}

test("the keyboard alone runs a program and asks why", async () => {
  await site.editor.focus();
  await page.keyboard.press("Control+Enter");
  await site.status("Exited with code 0");
  await page.keyboard.press("Escape");
  const isOnTimeline = () => page.evaluate(() => document.activeElement?.role === "listbox");
  for (let presses = 0; presses < 40 && !(await isOnTimeline()); presses++) await page.keyboard.press("Tab");
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowDown");
  await site.inspector.getByText("Local was loaded by app").waitFor();
});

test("axe finds nothing serious, in light or dark", async () => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  for (const [side, list, view] of [
    ["Lesson", "Timeline", "Why?"],
    ["Class path", "Events", "Constant pool"],
  ] as const) {
    for (const name of [side, list, view]) await site.tab(name);
    await assertAccessible();
    await site.click("Dark theme");
    assert.notEqual(await background(), light);
    await assertAccessible();
    await site.click("Dark theme");
  }
  await site.click("Lessons");
  await assertAccessible();
  await page.keyboard.press("Escape");
  for (const name of ["Lesson", "Timeline", "Why?"]) await site.tab(name);
});

test("it fits a phone", async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.match(await site.why(site.row("Shared")), /loaded by ext/);
  await assertAccessible();
});

test("the interface, the lesson and the explanations are in Chinese too, and stay so", async () => {
  await site.click("中文");
  await page.getByText("Shared 由 ext 加载").waitFor();
  await page.reload();
  await page.getByRole("heading", { name: "双亲委派" }).waitFor();
  await page.getByRole("button", { name: "运行", exact: true }).waitFor();
  assert.equal(await page.locator("html").getAttribute("lang"), "zh-Hans");
});
