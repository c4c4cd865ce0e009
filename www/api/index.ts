/** Glassjar's public API, the same in a page and in Node. docs/api.md describes it. */

export { compile } from "./compiler/compile.ts";
export { formatDiagnostic } from "./compiler/diagnostics.ts";
export { GlassjarError, JavaException, toProblem } from "./errors.ts";
export { createJar, listArchive, readArchiveEntry } from "./input/archive.ts";
export { examine } from "./input/examine.ts";
export { limits } from "./limits.ts";
export { preload, run, start } from "./program.ts";
export type * from "./types.ts";
