// The cases show that compiled code is right. This shows that there is some.

import assert from "node:assert/strict";
import { join } from "node:path";
import { it } from "node:test";

import { compile, javas, root, run } from "./support/jvm.ts";

for (const java of javas) {
  const classes = join(root, `build/tests/jit/${java}`);
  compile(java, [{ sources: join(root, "tests/cases/jit/loop-checks"), classes }]);

  const modules = async (...options: string[]): Promise<{ imports: string[]; names: string[] }[]> => {
    const cli = ["--require", join(root, "tests/support/list-compiled.cjs"), join(root, "dist/package/cli.js")];
    const { stderr, status } = await run(
      process.execPath,
      [...cli, "--java", `${java}`, ...options, "-cp", classes, "Main"],
      "",
    );
    assert.equal(status, 0, stderr);
    return stderr
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  };

  void it(`Java ${java} compiles a hot method and a hot loop, and nothing cold`, async () => {
    const compiled = await modules();
    const names = compiled.flatMap((module) => module.names);
    assert.ok(names.includes("Main.sum") && names.includes("Main.main@") && !names.includes("Main.show"), names.join());
    for (const { imports } of compiled) assert.deepEqual(imports, ["vm.memory", "vm.table"]);
  });

  void it(`Java ${java} compiles nothing with -Xint`, async () => {
    assert.deepEqual(await modules("-Xint"), []);
  });
}
