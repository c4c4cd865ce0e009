/** Rhino, H2 and javac from start to end, on a small and a large input. */

import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { RunOptions } from "../../www/api/types.ts";
import { glassjar, hotspot, jar } from "../support/jvm.ts";
import { loadApi, withPage } from "./browser.ts";
import {
  best,
  classesOf,
  filesOf,
  interleaved,
  OPTIONS,
  processMs,
  REPEAT,
  sourcesOf,
  table,
  timed,
  times,
  type Wanted,
} from "./measure.ts";
import { PROGRAMS } from "./programs.ts";

const WORKLOADS = [
  { name: "Rhino, small", main: "RunScript", args: ["1"], jars: ["js"] },
  { name: "Rhino, large", main: "RunScript", args: ["400"], jars: ["js"] },
  { name: "H2, small", main: "RunQueries", args: ["100"], jars: ["h2"] },
  { name: "H2, large", main: "RunQueries", args: ["60000"], jars: ["h2"] },
  { name: "javac, small", main: "RunJavac", args: ["1", "RayTracer"], jars: [] },
  { name: "javac, large", main: "RunJavac", args: ["10", ...PROGRAMS], jars: [] },
];

export async function applications(wanted: Wanted): Promise<void> {
  const classes = classesOf("workloads", 25);
  // Under another name, or the API would compile them first.
  for (const name of PROGRAMS) copyFileSync(join(sourcesOf("programs"), `${name}.java`), join(classes, `${name}.txt`));
  const api = await loadApi();
  const row = table(
    "Applications, from start to end",
    "workload",
    "HotSpot",
    "CLI",
    "ratio",
    "API in Node",
    "Chromium",
  );
  await withPage("chromium", async (page) => {
    for (const { main, args, jars, name } of WORKLOADS.filter((workload) => wanted(workload.name))) {
      const command = ["-cp", [classes, ...jars.map(jar)].join(":"), main, ...args];
      const files = {
        ...filesOf(classes),
        ...Object.fromEntries(jars.map((each) => [`${each}.jar`, readFileSync(jar(each))])),
      };
      const options: RunOptions = { files, main, args, vmOptions: OPTIONS };
      let expected = "";
      const checked = ({ stdout, stderr, ms }: { stdout: string; stderr: string; ms: number }) => {
        assert.equal(stdout, (expected ||= stdout), stderr);
        assert.match(stdout, /^checksum/);
        return ms;
      };
      const [theirs, cli, inNode, inPage] = await interleaved(REPEAT, best, [
        async () => checked(await timed(() => hotspot(25, command))),
        () => processMs(() => glassjar(25, [...OPTIONS, ...command]), expected),
        async () => checked(await timed(() => api.run(options))),
        async () => checked(await page.run(options)),
      ]);
      row(name, theirs, cli, times(cli / theirs), inNode, inPage);
    }
  });
}
