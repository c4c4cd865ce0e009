// The package as users get it: installed outside the checkout, on a machine with Node alone.

import assert from "node:assert/strict";
import { cpSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../support/jvm.ts";
import { classesRunning, command, folderWith, mainClass, packageFolder, projectWith, zip } from "./support.ts";

const PROJECT = {
  "package.json": "{}",
  "app.jar": zip({ "META-INF/MANIFEST.MF": "Main-Class: Main\n", ...classesRunning('System.out.print("jar");') }),
  "Hello.java": mainClass('System.out.print("source");', "Hello"),
  "use.mjs": `import { readFileSync } from "node:fs";
    import { run } from "glassjar";
    for (const name of ["app.jar", "Hello.java"]) console.log((await run({ files: { [name]: readFileSync(name) } })).stdout);`,
  "typed.mts": `import { run, type Outcome } from "glassjar";
    export const outcome: Outcome = (await run({ java: 8, files: {} })).outcome;
    // @ts-expect-error There is no such runtime.
    await run({ java: 17 });`,
};

/** Fails with the command's own messages. */
async function outputOf(program: string, args: string[], cwd: string, env = process.env): Promise<string> {
  const { status, stdout, stderr } = await command(program, args, { cwd, env });
  assert.equal(status, 0, stdout.slice(-4000) + stderr.slice(-4000));
  return stdout;
}

async function assertWorks(cwd: string): Promise<void> {
  const bin = folderWith();
  for (const name of ["npx", "sh"]) symlinkSync((await outputOf("which", [name], cwd)).trim(), join(bin, name));
  symlinkSync(process.execPath, join(bin, "node"));
  const env = { PATH: bin, HOME: cwd };
  assert.equal(await outputOf("npx", ["--no", "--", "glassjar", "-jar", "app.jar"], cwd, env), "jar");
  assert.equal(await outputOf("npx", ["--no", "--", "glassjar", "Hello.java"], cwd, env), "source");
  assert.equal(await outputOf("node", ["use.mjs"], cwd, env), "jar\nsource\n");
  await outputOf(
    join(root, "node_modules/.bin/tsc"),
    ["--noEmit", "--strict", "--module", "nodenext", "typed.mts"],
    cwd,
  );
}

test("the npm pack tarball", async () => {
  const cwd = folderWith(PROJECT);
  const tarball = (await outputOf("npm", ["pack", "--silent", packageFolder], cwd)).trim();
  await outputOf("npm", ["install", `./${tarball}`], cwd);
  await assertWorks(cwd);
});

test(
  "the repository's git URL, which builds it",
  { skip: !process.env.REBUILD && "builds everything again; set REBUILD=1" },
  async () => {
    const cwd = folderWith(PROJECT);
    const env = { ...process.env, GLASSJAR_TOOLCHAIN: realpathSync(join(root, ".toolchain")), PROFILE: "dev" };
    await outputOf("npm", ["install", `git+${pathToFileURL(root).href}`], cwd, env);
    await assertWorks(cwd);
  },
);

test("examples/grader", async () => {
  const cwd = projectWith();
  cpSync(join(root, "examples/grader"), cwd, { recursive: true });
  const env = { JARS: join(root, ".toolchain/jars") };
  assert.match(await outputOf(process.execPath, ["--test", "--test-reporter=tap"], cwd, env), /^# pass 4$/m);
});
