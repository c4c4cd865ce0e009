/** What a short run costs in Node: time, memory, output and events. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { RunOptions } from "../../www/api/types.ts";
import { glassjar, hotspot, jar, root, run } from "../support/jvm.ts";
import { loadApi } from "./browser.ts";
import {
  best,
  classesOf,
  filesOf,
  interleaved,
  median,
  megabytes,
  OPTIONS,
  processMs,
  sourcesOf,
  table,
  timed,
  times,
} from "./measure.ts";

const ROUNDS = 15;

export async function startup(): Promise<void> {
  const row = table(
    "Start-up: whole processes, less an empty Node's",
    "program",
    "HotSpot 25",
    "Glassjar",
    "ratio",
    "to Hello",
  );
  for (const java of [25, 8] as const) {
    const classes = classesOf("small", java);
    const theirs = (main: string) => () => processMs(() => hotspot(25, ["-cp", classes, main]));
    const ours = (main: string) => () => processMs(() => glassjar(java, [...OPTIONS, "-cp", classes, main]));
    const emptyNode = () => processMs(() => run(process.execPath, ["/dev/null"], ""));
    const programs = ["Hello", "FirstUses", "WordCount"];
    const [node, ...all] = await interleaved(ROUNDS, median, [
      emptyNode,
      ...programs.flatMap((main) => [theirs(main), ours(main)]),
    ]);
    const net = (index: number) => (all[2 * index + 1] ?? NaN) - node;
    for (const [index, main] of programs.entries()) {
      const native = all[2 * index] ?? NaN;
      row(`${main}, Java ${java}`, native, net(index), times(net(index) / native), times(net(index) / net(0)));
    }
    if (java === 8) row("(an empty Node)", "", node);
  }
  await warmRun();
  await memory();
}

async function warmRun(): Promise<void> {
  const [api, classes, source] = [await loadApi(), classesOf("small", 25), join(sourcesOf("small"), "Hello.java")];
  const row = table("Hello world, other ways", "way", "HotSpot 25", "Glassjar", "ratio");
  const [native, warm] = await interleaved(ROUNDS, median, [
    () => processMs(() => hotspot(25, ["-cp", classes, "Hello"])),
    async () => (await timed(() => api.run({ files: filesOf(classes, "Hello") }))).ms,
  ]);
  row("a warm `run` in Node", native, warm, times(warm / native));
  const [theirs, ours] = await interleaved(3, median, [
    () => processMs(() => hotspot(25, [source])),
    () => processMs(() => glassjar(25, [source])),
  ]);
  row("`Hello.java` from the CLI", theirs, ours, times(ours / theirs));
}

async function memory(): Promise<void> {
  const probe = ["--require", join(import.meta.dirname, "peak-memory.cjs")];
  const peak = (args: string[]) => async () => Number((await run(process.execPath, [...probe, ...args], "")).stderr);
  const hello = (java: 8 | 25) =>
    peak([join(root, "dist/package/cli.js"), "--java", `${java}`, "-cp", classesOf("small", java), "Hello"]);
  const [idle, on25, on8] = await interleaved(5, median, [peak(["/dev/null"]), hello(25), hello(8)]);
  const row = table("Peak resident memory above an idle Node", "program", "memory");
  row("Hello, Java 25", megabytes(on25 - idle));
  row("Hello, Java 8", megabytes(on8 - idle));
}

export async function output(): Promise<void> {
  const [api, small] = [await loadApi(), classesOf("small", 25)];
  const viaApi = (options: RunOptions) => async () => {
    const { exitCode, stderr, ms } = await timed(() => api.run(options));
    assert.equal(exitCode, 0, stderr);
    return ms;
  };
  const lines = table("Printing 100,000 lines, from start to end", "way", "time");
  const [native, cli, streamed] = await interleaved(3, best, [
    () => processMs(() => hotspot(25, ["-cp", small, "ManyLines"])),
    () => processMs(() => glassjar(25, ["-cp", small, "ManyLines"])),
    viaApi({ files: filesOf(small, "ManyLines"), onStdout() {} }),
  ]);
  lines("HotSpot 25", native);
  lines("CLI", cli);
  lines("API in Node", streamed);

  const events = table("Streaming events at the page's detail", "program", "without", "with", "ratio");
  const programs: [string, RunOptions][] = [
    ...["SalesReport", "RowMapper"].map((main): [string, RunOptions] => [
      main,
      { files: filesOf(classesOf("programs", 25), main), main },
    ]),
    [
      "H2, small",
      {
        files: { ...filesOf(classesOf("workloads", 25), "RunQueries"), "h2.jar": readFileSync(jar("h2")) },
        args: ["100"],
        main: "RunQueries",
      },
    ],
    ["Hello", { files: filesOf(small, "Hello") }],
  ];
  for (const [name, options] of programs) {
    const [without, streaming] = await interleaved(7, best, [
      viaApi(options),
      viaApi({ ...options, events: "classes", onEvent() {} }),
    ]);
    events(name, without, streaming, times(streaming / without));
  }
}
