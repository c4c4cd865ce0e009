/** What all sections share: the compiled inputs, clocks, averages and tables. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compile, type Java, jar, type Outcome, root } from "../support/jvm.ts";

export type Wanted = (name: string) => boolean;

export const REPEAT = Number(process.env.REPEAT ?? 1);
export const OPTIONS = process.env.OPTIONS?.split(" ") ?? [];

export const sourcesOf = (folder: string): string => join(import.meta.dirname, folder);

/** The folder of classes compiled from one of the folders here. */
export function classesOf(folder: "programs" | "scale" | "small" | "workloads", java: Java): string {
  const classes = join(root, "build/bench", `${folder}-${java}`);
  compile(java, [{ sources: sourcesOf(folder), classes, options: ["-cp", jar("js")] }]);
  return classes;
}

/** For the API's `files`. */
export function filesOf(folder: string, prefix = ""): Record<string, Uint8Array> {
  const names = readdirSync(folder).filter((name) => name.startsWith(prefix));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name))]));
}

export async function timed<T>(action: () => Promise<T>): Promise<T & { ms: number }> {
  const start = performance.now();
  const result = await action();
  return { ...result, ms: performance.now() - start };
}

/** The time of a whole process, which must succeed and print what is expected. */
export async function processMs(start: () => Promise<Outcome>, expected?: string): Promise<number> {
  const { stdout, stderr, status, ms } = await timed(start);
  assert.equal(status, 0, stderr);
  if (expected !== undefined) assert.equal(stdout, expected);
  return ms;
}

/** Measures each in turn, round after round, so that a busy moment of the machine falls on all alike. */
export async function interleaved<const T extends readonly (() => Promise<number>)[]>(
  rounds: number,
  summarize: (samples: number[]) => number,
  measures: T,
): Promise<{ [K in keyof T]: number }> {
  const samples = measures.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measures.entries()) samples[index]?.push(await measure());
  }
  return samples.map(summarize) as { [K in keyof T]: number };
}

export const best = (samples: number[]): number => Math.min(...samples);
export const median = (samples: number[]): number => samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? NaN;
export const geometricMean = (ratios: number[]): number =>
  Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);

export const times = (ratio: number): string => `${ratio.toFixed(2)}×`;
export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(2)} MB`;

/** Prints the head of a Markdown table, and returns a function that prints a row. Numbers are milliseconds. */
export function table(
  title: string,
  firstColumn: string,
  ...columns: string[]
): (...cells: (string | number)[]) => void {
  const widths = [36, ...columns.map((column) => Math.max(column.length, 9))];
  const row = (...cells: (string | number)[]) => {
    const texts = widths.map((width, index) => {
      const cell = cells[index] ?? "";
      const text = typeof cell === "number" ? `${Math.round(cell)} ms` : cell;
      return index === 0 ? text.padEnd(width) : text.padStart(width);
    });
    console.log(`| ${texts.join(" | ")} |`);
  };
  console.log(`\n## ${title}\n`);
  row(firstColumn, ...columns);
  console.log(`|${widths.map((width, index) => "-".repeat(width + 1) + (index === 0 ? "-" : ":")).join("|")}|`);
  return row;
}
