// Runs the samples in the docs: a `js` block prints the `text` block after it, and a `console` block is a shell session.

import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, test } from "node:test";
import { root } from "../support/jvm.ts";
import { command, projectWith } from "./support.ts";

describe("samples in the docs", { concurrency: 2 }, () => {
  for (const page of globSync(["README.md", "docs/*.md"], { cwd: root }).toSorted()) {
    const blocks = [...readFileSync(join(root, page), "utf8").matchAll(/^```(\w*)\n([^]*?)^```$/gm)];
    for (const [index, [, language, code = ""]] of blocks.entries()) {
      if (language === "js") {
        test(`${page}, block ${index + 1}`, async () => {
          const [, nextLanguage, stdout] = blocks[index + 1] ?? [];
          assert.equal(nextLanguage, "text", "a sample is followed by its output");
          const ran = await command(process.execPath, ["sample.mjs"], { cwd: projectWith({ "sample.mjs": code }) });
          assert.deepEqual(ran, { status: 0, stdout, stderr: "" });
        });
      } else if (language === "console") {
        test(`${page}, block ${index + 1}`, async () => {
          const cwd = projectWith();
          const env = { ...process.env, PATH: join(cwd, "node_modules/.bin") + delimiter + process.env.PATH };
          const script = Array.from(code.matchAll(/^\$ (.*)$/gm), ([, line]) => line).join("\n");
          const ran = await command("bash", ["-ec", script], { cwd, env });
          assert.deepEqual(ran, { status: 0, stdout: code.replace(/^\$ .*\n/gm, ""), stderr: "" });
        });
      }
    }
  }
});
