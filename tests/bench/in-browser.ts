/** What a visitor meets: bytes and round trips, the time from an edit to its output, and speed in each browser. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { RunOptions } from "../../www/api/types.ts";
import { hotspot } from "../support/jvm.ts";
import { type Page, withPage } from "./browser.ts";
import {
  classesOf,
  filesOf,
  geometricMean,
  interleaved,
  median,
  megabytes,
  processMs,
  sourcesOf,
  table,
  times,
  type Wanted,
} from "./measure.ts";
import { PROGRAMS, reportedMs } from "./programs.ts";

const LATENCY_MS = 50;
const helloFile = join(sourcesOf("small"), "Hello.java");

async function runMs(page: Page, options: RunOptions): Promise<number> {
  const { exitCode, stderr, problem, ms } = await page.run(options);
  assert.equal(exitCode, 0, problem?.message ?? stderr);
  return ms;
}

export async function download(wanted: Wanted): Promise<void> {
  const compiled = (main: string, java: 8 | 25): [string, RunOptions] => [
    `${main}, Java ${java}`,
    { java, files: filesOf(classesOf("small", java), main), stdin: "Ada\n36\n" },
  ];
  const visits: [string, RunOptions][] = [
    ...([25, 8] as const).flatMap((java) => ["Hello", "Greeter", "WordCount"].map((main) => compiled(main, java))),
    ["Hello.java, with javac", { files: { "Hello.java": readFileSync(helloFile) } }],
  ];
  const title = `A first visit in Chromium, gzipped, with ${LATENCY_MS} ms for each request`;
  const row = table(title, "program", "bytes", "requests", "round trips", "time", "second visit");
  for (const [name, options] of visits.filter(([each]) => wanted(each))) {
    await withPage("chromium", async (page) => {
      page.latencyMs = LATENCY_MS;
      const ms = await runMs(page, options);
      const first = page.takeTraffic();
      await page.reload();
      await runMs(page, options);
      row(
        name,
        megabytes(first.bytes),
        `${first.requests}`,
        `${first.roundTrips}`,
        ms,
        `${page.takeTraffic().bytes} bytes`,
      );
    });
  }
}

export async function editing(): Promise<void> {
  const row = table(
    "From an edit to its output, on localhost",
    "browser",
    "java Hello.java",
    "first",
    "ratio",
    "warm",
    "ratio",
  );
  const source = readFileSync(helloFile, "utf8");
  let edits = 0;
  for (const [browser, java] of [
    ["chromium", 25],
    ["chromium", 8],
    ["firefox", 25],
  ] as const) {
    await withPage(browser, async (page) => {
      const edit = () =>
        runMs(page, { java, files: { "Hello.java": source.replace("world", `edit ${edits++}`) }, events: "classes" });
      const first = await edit();
      const [native, warm] = await interleaved(7, median, [() => processMs(() => hotspot(25, [helloFile])), edit]);
      row(`${browser}, Java ${java}`, native, first, times(first / native), warm, times(warm / native));
    });
  }
}

export async function browsers(wanted: Wanted): Promise<void> {
  const row = table("Firefox against Chromium, Java 25", "program", "Chromium", "Firefox", "ratio");
  const programs = PROGRAMS.filter(wanted);
  const runAll = async (page: Page) => {
    const all = [];
    for (const main of programs)
      all.push(reportedMs(main, await page.run({ files: filesOf(classesOf("programs", 25), main), main })));
    return all;
  };
  const [chromium, firefox] = [await withPage("chromium", runAll), await withPage("firefox", runAll)];
  const ratios = programs.map((program, index) => {
    const [base, other] = [chromium[index] ?? NaN, firefox[index] ?? NaN];
    row(program, base, other, times(other / base));
    return other / base;
  });
  row("geometric mean", "", "", times(geometricMean(ratios)));
}
