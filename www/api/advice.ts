/** Explains the failures that come from how a program was brought here, not from its logic. */

import { toProblem } from "./errors.ts";
import { requireVersion } from "./input/refusals.ts";
import type { JavaVersion, Problem } from "./types.ts";

/** Reads the last uncaught exception in the output of a program that failed. */
export function adviceFor(stderr: string, java: JavaVersion): Problem | undefined {
  const start = Math.max(stderr.lastIndexOf('Exception in thread "'), stderr.lastIndexOf("\nError: "), 0);
  const failure = stderr.slice(start);
  if (
    /java\.awt\.HeadlessException|java\.awt\.AWTError|UnsatisfiedLinkError.*\b(java|sun)\.(awt|java2d|font)\b/.test(
      failure,
    )
  ) {
    const message = "The program opens a window, and Glassjar has no display. Run a part of it that uses the console.";
    return { code: "needs-window", message, fixes: [] };
  }
  const [, tooNew, version] =
    /UnsupportedClassVersionError: (\S+) has been .*?class file version (\d+)/.exec(failure) ?? [];
  try {
    if (tooNew) requireVersion(`The class ${tooNew.replaceAll("/", ".")}`, Number(version), java);
  } catch (error) {
    return toProblem(error);
  }
  const missing = /(?:NoClassDefFoundError|ClassNotFoundException): (\S+)$/m.exec(failure)?.[1]?.replaceAll("/", ".");
  if (!missing) return undefined;
  if (failure.includes(`Could not find or load main class ${missing}\n`)) return undefined;
  const message = `The program needs the class ${missing}, which is not on its class path. Add the jar or class file that has it.`;
  return { code: "missing-dependency", message, fixes: [] };
}
