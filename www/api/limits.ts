import { GlassjarError } from "./errors.ts";

const MIB = 1 << 20;

/** What the API takes and keeps. docs/limits.md explains each. */
export const limits = {
  /** All given files together, zips counted by what they inflate to. */
  inputBytes: 256 * MIB,
  inputFiles: 200_000,
  /** Zips inside zips. */
  zipNesting: 4,
  /** The text of all sources that compile together. */
  sourceBytes: 16 * MIB,
  /** UTF-16 units of each stream in a `RunResult`. */
  keptOutput: 16 * MIB,
  /** Events that a `Program` keeps for its iterators. */
  keptEvents: 500_000,
} as const;

export function formatBytes(bytes: number): string {
  return `${Math.ceil(bytes / MIB)} MiB`;
}

/** Counts files and bytes against the input limits, before they are inflated. */
export class Budget {
  #bytes = 0;
  #files = 0;

  spend(file: string, bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes > limits.inputBytes) throw overLimit(file, formatBytes(limits.inputBytes));
    if (++this.#files > limits.inputFiles) throw overLimit(file, `${limits.inputFiles} files`);
  }
}

export function overLimit(file: string, limit: string): GlassjarError {
  const message = `${file} takes the input past the limit of ${limit}. Leave out what the program does not need.`;
  return new GlassjarError("limit", message, { file });
}
