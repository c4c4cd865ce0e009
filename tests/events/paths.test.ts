// The options that tutorials on class loading use, against HotSpot.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import type { LoaderEvent } from "../../www/api/index.ts";
import { folderWith, javac, zip } from "../api/support.ts";
import { glassjar, hotspot, javas, transcript } from "../support/jvm.ts";
import { files, journey, ofKind } from "./support.ts";

function classesIn(place: string, ...names: string[]): Record<string, Uint8Array> {
  const source = (name: string) =>
    `package ${name.replace(/\.\w+$/, "")}; public class Twin { public static String PLACE = "${place}"; }`;
  return javac(Object.fromEntries(names.map((name) => [`${name.replaceAll(".", "/")}.java`, source(name)])));
}

const app = folderWith({ ...files, ...classesIn("app", "a.Twin", "b.Twin", "c.Twin") });
const boot = folderWith(classesIn("boot", "a.Twin"));
const ext = folderWith({ "lib.jar": zip(classesIn("ext", "a.Twin", "b.Twin")) });
const program = ["-cp", app, "Places", "a.Twin", "b.Twin", "c.Twin"];

for (const java of javas) {
  const paths = {
    "a folder after the boot path": [`-Xbootclasspath/a:${boot}`],
    "a jar after the boot path": [`-Xbootclasspath/a:${join(ext, "lib.jar")}`],
    ...(java === 8 && {
      "the prepended before the appended": [`-Xbootclasspath/a:${boot}`, `-Xbootclasspath/p:${join(ext, "lib.jar")}`],
      "boot before ext before app": [`-Xbootclasspath/a:${boot}`, `-Djava.ext.dirs=${ext}`],
    }),
  };

  describe(`on Java ${java}`, () => {
    for (const [name, options] of Object.entries(paths)) {
      test(name, async () => {
        const args = [...options, ...program];
        assert.equal(transcript(await glassjar(java, args)), transcript(await hotspot(java, args)));
      });
    }

    test("a class on the boot path is the program's own, and is not verified", async () => {
      const file = join(folderWith(), "events.jsonl");
      await glassjar(java, ["--events", file, "--event-detail", "user", `-Xbootclasspath/a:${boot}`, ...program]);
      const events = readFileSync(file, "utf8")
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line) as LoaderEvent);
      assert.deepEqual(journey(events, "a.Twin").slice(-2), [
        `${java === 8 ? "ext" : "platform"} asks bootstrap`,
        "load bootstrap",
      ]);
      assert.equal(ofKind(events, "loader")[0]?.searchPath.at(-1), boot);
      assert.equal(ofKind(events, "verify", "a.Twin")[0]?.result, "skipped");
    });

    test("-verbose:class names each source as HotSpot does", async () => {
      const args = ["-Xshare:off", "-verbose:class", `-Xbootclasspath/a:${boot}`, ...program];
      const lines = ({ stdout }: { stdout: string }) =>
        stdout
          .split("\n")
          .filter((line) => /^\[Opened .*rt\.jar|[ .](Twin|Places\S*|\$Proxy0|lang\.Object) (from|source)/.test(line))
          .map((line) => line.replace(/^\[[\d.]+s\]|\/(0x)?[\da-f]{6,}(?= )|\/\S*(?=\/jre\/)/g, ""));
      assert.deepEqual(lines(await glassjar(java, args)), lines(await hotspot(java, args)));
    });
  });
}
