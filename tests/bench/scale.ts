/** How time and memory grow with the number of classes in a jar. */

import { join } from "node:path";
import { hotspot, root, run } from "../support/jvm.ts";
import { classesOf, megabytes, processMs, table, timed } from "./measure.ts";

export async function scale(): Promise<void> {
  const row = table("A jar without a manifest, from the CLI", "classes", "HotSpot 25", "Glassjar", "peak memory");
  const classes = classesOf("scale", 25);
  for (const count of [5000, 50_000]) {
    const jar = join(classes, `many-${count}.jar`);
    await processMs(() => hotspot(25, ["-cp", classes, "ManyClasses", jar, `${count}`]));
    for (const loaded of [1, count]) {
      const native = await processMs(() => hotspot(25, ["-cp", jar, "Load", `${loaded}`]));
      const probe = ["--require", join(import.meta.dirname, "peak-memory.cjs")];
      const ours = await timed(() =>
        run(process.execPath, [...probe, join(root, "dist/package/cli.js"), jar, `${loaded}`], ""),
      );
      if (ours.status !== 0) throw new Error(ours.stderr);
      row(`${count}, of which ${loaded} loaded`, native, ours.ms, megabytes(Number(ours.stderr)));
    }
  }
}
