/** The standard streams by their descriptors, since setting up `process.stdout` costs as much as hello world. */

import { builtin } from "../api/platform/node-setting.ts";

const fs = builtin("node:fs");

export const [STDIN, STDOUT, STDERR] = [0, 1, 2];
/** Input keeps coming after the program has asked, so that `available` sees it, but not without end. */
const MAX_READ_AHEAD = 32 << 20;
/** As a shell reports a process that SIGPIPE ended. */
const BROKEN_PIPE_STATUS = 141;

/** Whoever read the output has gone, as `head` does. */
export class BrokenPipe extends Error {
  readonly status = BROKEN_PIPE_STATUS;
}

export function writeAll(descriptor: number, content: Uint8Array | string): void {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  for (let done = 0; done < bytes.length;) {
    try {
      done += fs.writeSync(descriptor, bytes, done);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EPIPE") throw new BrokenPipe();
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function printError(line: string): void {
  writeAll(STDERR, `${line}\n`);
}

/** Until the first `ask` for input, stdin is left for whoever else shares it. */
export function readOnDemand(deliver: (bytes: Uint8Array) => void, end: () => void): { ask(): void; close(): void } {
  let stream: NodeJS.ReadStream | undefined;
  let readAhead = 0;
  const receive = (bytes: Buffer) => {
    if ((readAhead += bytes.length) > MAX_READ_AHEAD) stream?.pause();
    deliver(bytes);
  };
  const ask = () => {
    const stats = fs.fstatSync(STDIN);
    if (stats.isFile() && stats.size <= MAX_READ_AHEAD) {
      deliver(fs.readFileSync(STDIN));
      return end();
    }
    readAhead = 0;
    stream ??= process.stdin.on("end", end).on("error", end).on("data", receive);
    stream.resume();
  };
  return { ask, close: () => void stream?.destroy() };
}
