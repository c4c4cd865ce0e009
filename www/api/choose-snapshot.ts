/** Which snapshot a program starts from. A wrong guess costs time or bytes, and nothing else. */

import catalog from "#build/catalog";
import type { JavaVersion } from "./types.ts";
import type { GuestFiles } from "./vm/runner.ts";
import type { Snapshot } from "./vm/snapshot.ts";

/** Names in a class file that show formatting, scanning or streams. */
const SIGNS_OF_WARM_USE = /format|printf|Scanner|java\/util\/stream/;
/** A program with more classes than this is not worth searching. */
const MAX_PLAIN_CLASSES = 50;

export function chooseSnapshot(java: JavaVersion, files: GuestFiles): Snapshot {
  const classes = files.filter(([path]) => path.endsWith(".class"));
  const isPlain =
    classes.length <= MAX_PLAIN_CLASSES &&
    !files.some(([path]) => /\.jar$/i.test(path)) &&
    !classes.some(([, bytes]) => SIGNS_OF_WARM_USE.test(new TextDecoder().decode(bytes)));
  return catalog.snapshots[java][isPlain ? "plain" : "warm"];
}
