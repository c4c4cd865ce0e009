// Making and dropping loaders leaves nothing behind, on the heap or outside it.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { command, packageFolder } from "../api/support.ts";
import { compiledCases } from "../support/cases.ts";
import { javas, root } from "../support/jvm.ts";

for (const java of javas) {
  for (const { args } of compiledCases(java).filter(({ name }) => name === "loading/many-loaders")) {
    test(`50,000 loaders take no more memory than 10,000 on Java ${java}`, async () => {
      const peakWith = async (count: number) => {
        const launch = [
          "--require",
          join(root, "tests/bench/peak-memory.cjs"),
          join(packageFolder, "cli.js"),
          "--java",
          `${java}`,
        ];
        const { stdout, stderr } = await command(process.execPath, [...launch, ...args, `${count}`], { cwd: root });
        assert.equal(stdout, `${count}\n`);
        return Number(stderr);
      };
      const growth = (await peakWith(50_000)) - (await peakWith(10_000));
      assert.ok(growth / 40_000 < 400, `each further loader leaves ${growth / 40_000} bytes`);
    });
  }
}
