// Grades submissions with JUnit 4. Run it with `node --test`; JARS names the folder of junit4.jar and hamcrest.jar.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { run } from "glassjar";

const here = (path) => readFileSync(new URL(path, import.meta.url));
const jar = (name) => readFileSync(`${process.env.JARS ?? "/usr/share/java"}/${name}`);

async function grade(submission, timeoutMs = 300_000) {
  let score;
  const { outcome } = await run({
    files: {
      "FizzBuzz.java": here(`submissions/${submission}/FizzBuzz.java`),
      "FizzBuzzTest.java": here("FizzBuzzTest.java"),
      "Grader.java": here("Grader.java"),
      "junit4.jar": jar("junit4.jar"),
      "hamcrest.jar": jar("hamcrest.jar"),
    },
    main: "Grader",
    natives: { "Grader.report": (count, failed) => void (score = [count - failed, count].join("/")) },
    timeoutMs,
  });
  return outcome === "exited" ? (score ?? "exited before the tests ended") : outcome;
}

test("a correct submission", async () => assert.equal(await grade("correct"), "3/3"));
test("a wrong one", async () => assert.equal(await grade("wrong"), "2/3"));
test("one that loops", async () => assert.equal(await grade("loops", 3000), "timeout"));
test("one that calls System.exit(0)", async () => assert.equal(await grade("exits"), "exited before the tests ended"));
