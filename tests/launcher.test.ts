// How a run starts and ends: the launcher's own errors against HotSpot's, and the reports of a deadlock.

import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, it } from "node:test";

import { compile, glassjar, hotspot, javas, type Outcome, root } from "./support/jvm.ts";

/** Without the stack frames of the JDK, which a launcher may or may not have. */
const shown = ({ stdout, stderr, status }: Outcome): string =>
  `${stdout}--\n${stderr}exit ${status}`.replace(/^\tat (java|sun|jdk)\b.*\n|^\t\.\.\. \d+ more\n/gm, "");

for (const java of javas) {
  const classes = join(root, `build/tests/launcher/${java}`);
  compile(java, [{ sources: join(root, "tests/launcher"), classes }]);

  await describe(`Java ${java}`, { concurrency: 2 }, () => {
    const starts = [
      "NoMain",
      "InstanceMain",
      "PrivateMain",
      "IntMain",
      "Inherited",
      "FailingInitializer",
      "FailingHandler",
    ];
    const commands = [...starts.map((name) => [`Starts$${name}`]), ["-Djava.system.class.loader=Absent", "Starts"]];
    for (const command of commands) {
      void it(command.join(" "), async () => {
        const args = ["-Xshare:off", "-cp", classes, ...command];
        assert.equal(shown(await glassjar(java, args)), shown(await hotspot(java, args)));
      });
    }

    const reports: Record<string, RegExp> = {
      locks:
        /"main" waits on \S+ReentrantLock\S+, which "other" holds\n\tat Stuck[^]*"other" waits to lock \S+, which "main" holds/,
      initializer:
        /"main" waits for "other" to end\n\tat Stuck\$Joining.<clinit>[^]*"other" waits for "main" to initialize Stuck\$Joining/,
      executor: /"main" has ended, but threads that are not daemons have not\n"pool-1-thread-1" waits on/,
      ...(java > 8 && { virtual: /"main" waits on[^]*thread #\d+ waits to lock \S+, which "main" holds\n\tat Stuck/ }),
    };
    for (const [way, report] of Object.entries(reports)) {
      void it(`reports a deadlock: ${way}`, async () => {
        const { stderr, status } = await glassjar(java, ["-cp", classes, "Stuck", way]);
        assert.match(stderr, report);
        assert.notEqual(status, 0);
      });
    }
  });
}
