/** The standard streams by their descriptors, since setting up `process.stdout` costs as much as hello world. */

import { builtin } from "../api/platform/node-setting.ts";

const fs = builtin("node:fs");

export const [STDIN, STDOUT, STDERR] = [0, 1, 2];
/** Input keeps coming after the program has asked, so that `available` sees it, but not without end. */
const MAX_READ_AHEAD = 32 << 20;
/** As a shell reports a process that SIGPIPE ended. */
const BROKEN_PIPE_STATUS = 141;

export function writeAll(descriptor: number, content: Uint8Array | string): void {
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  for (let done = 0; done < bytes.length; ) {
    try {
      done += fs.writeSync(descriptor, bytes, done);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EPIPE") process.exit(BROKEN_PIPE_STATUS);
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function printError(line: string): void {
  writeAll(STDERR, `${line}\n`);
}

/** Returns a function that asks for more input. Until it is called, stdin is left for whoever else shares it. */
export function readOnDemand(deliver: (bytes: Uint8Array) => void, end: () => void): () => void {
  let stream: NodeJS.ReadStream | undefined;
  let readAhead = 0;
  const receive = (bytes: Buffer) => {
    if ((readAhead += bytes.length) > MAX_READ_AHEAD) stream?.pause();
    deliver(bytes);
  };
  return () => {
    const stats = fs.fstatSync(STDIN);
    if (stats.isFile() && stats.size <= MAX_READ_AHEAD) {
      deliver(fs.readFileSync(STDIN));
      return end();
    }
    readAhead = 0;
    stream ??= process.stdin.on("end", end).on("error", end).on("data", receive);
    stream.resume();
  };
}
