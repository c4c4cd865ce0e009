/**
 * `make bench`: every figure of docs/performance.md, each beside HotSpot's from the same run.
 *
 * Arguments choose sections, and within them programs: `node tests/bench/run.ts jit RayTracer HelpDesk`.
 * `REPEAT=3` takes the best of three where one run is the default, and `OPTIONS` adds options for Glassjar.
 */

import { cpus } from "node:os";
import { applications } from "./applications.ts";
import { browsers, download, editing } from "./in-browser.ts";
import { interpreter, java8, jit } from "./programs.ts";
import { scale } from "./scale.ts";
import { output, startup } from "./startup.ts";

const SECTIONS: Record<string, (wanted: (name: string) => boolean) => Promise<void>> = {
  jit,
  interpreter,
  java8,
  applications,
  startup,
  output,
  scale,
  download,
  editing,
  browsers,
};

const words = process.argv.slice(2);
const sections = words.filter((word) => word in SECTIONS);
const names = words.filter((word) => !(word in SECTIONS)).map((word) => word.toLowerCase());
const wanted = (name: string) => names.length === 0 || names.some((part) => name.toLowerCase().includes(part));

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`);
for (const name of sections.length > 0 ? sections : Object.keys(SECTIONS)) {
  try {
    await SECTIONS[name]?.(wanted);
  } catch (error) {
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  }
}
