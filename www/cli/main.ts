/** The `glassjar` command. Its VM runs on the main thread, as starting a worker would cost more than hello world. */

import catalog from "#build/catalog";
import { Javac } from "../api/compiler/javac.ts";
import { toProblem } from "../api/errors.ts";
import { Execution } from "../api/execution.ts";
import { builtin, nodeSetting, readBytes } from "../api/platform/node-setting.ts";
import { packagedRuntime } from "../api/platform/node.ts";
import { Meter, Runtime } from "../api/runtime.ts";
import type { Outcome, Problem } from "../api/types.ts";
import { instantiate } from "../api/vm/instance.ts";
import type { Lender } from "../api/vm/pool.ts";
import { refusing, Runner } from "../api/vm/runner.ts";
import { HELP, parseArguments } from "./arguments.ts";
import { tuneEngine } from "./engine.ts";
import { HostPaths, reading } from "./host-paths.ts";
import { prepareLaunch } from "./launch.ts";
import { mountHost } from "./mounts.ts";
import { BrokenPipe, printError, readOnDemand, STDERR, STDOUT, writeAll } from "./streams.ts";

/** Only output and the time-out wait for a slice to end. */
const SLICE_MS = 50;
const REFUSED = 1;
const STATUSES: Record<Exclude<Outcome, "exited">, number> = {
  "compile-error": REFUSED,
  timeout: 124,
  stopped: 125,
  limit: 125,
  deadlock: 125,
  "vm-fault": 125,
};

async function main(argv: string[]): Promise<number> {
  const paths = new HostPaths();
  const module = new WebAssembly.Module(readBytes(new URL(catalog.wasm, packagedRuntime)) as Uint8Array<ArrayBuffer>);
  const setting = {
    ...nodeSetting(packagedRuntime),
    mounts: mountHost(paths.mounts),
    sliceMs: SLICE_MS,
    beforeCode: tuneEngine,
  };
  const instance = await instantiate(module, setting);
  const lend: Lender = async (_runtime, _launch, owner) => ({
    runner: new Runner(owner, {
      ...setting,
      parser: instance,
      instantiate: (surroundings) => instantiate(module, surroundings),
    }),
    keepAlive() {},
    release() {},
  });

  const parsed = parseArguments(argv, (option) => instance.vm.takesValue(option));
  const commandLine = parsed.help
    ? undefined
    : refusing("bad-option", () => instance.vm.parseCommandLine(parsed.java, parsed.rest));
  if (!commandLine || commandLine.launch === "nothing") {
    writeAll(commandLine ? STDERR : STDOUT, HELP);
    return commandLine ? REFUSED : 0;
  }

  const runtime = Runtime.at(undefined);
  const newJavac = () => new Javac(runtime, { lend, mounts: paths.mounts });
  const events = parsed.eventsFile === undefined ? undefined : lineWriter(parsed.eventsFile);
  const input = readOnDemand(
    (bytes) => execution.tell((vm) => vm.writeStdin(bytes)),
    () => execution.tell((vm) => vm.closeStdin()),
  );
  const execution: Execution = new Execution({
    runtime,
    meter: new Meter(undefined),
    lend,
    keeps: { output: false, events: false },
    prepare: () => prepareLaunch(parsed, commandLine, paths, newJavac),
    timeoutMs: parsed.timeoutMs,
    onBytes: (stream, bytes) => writeAll(stream === "stdout" ? STDOUT : STDERR, bytes),
    onEvent: events && ((event) => events.add(JSON.stringify(event))),
    onState: (state) => state === "input" && input.ask(),
  });
  // A program may wait for ever, as a server does, with nothing for Node to wait for.
  const keepAlive = setInterval(() => {}, 2 ** 30);
  const { outcome, exitCode, problem } = await execution.result.finally(() => {
    clearInterval(keepAlive);
    input.close();
  });
  events?.flush();
  if (problem) report(problem);
  if (
    paths.skipped.length > 0 &&
    /NoClassDefFoundError|ClassNotFoundException|Could not find or load/.test(execution.transcript.stderrTail)
  ) {
    printError(
      `glassjar: These Class-Path entries were skipped, as they are not jars in or below their jar's folder: ${paths.skipped.join(", ")}. Name them with -cp.`,
    );
  }
  if (outcome === "timeout") printError(`glassjar: The program was stopped after ${(parsed.timeoutMs ?? 0) / 1000} s.`);
  return outcome === "exited" ? (exitCode ?? 0) : STATUSES[outcome];
}

/** Writes what one slice of the VM produced in one go. */
function lineWriter(file: string): { add(line: string): void; flush(): void } {
  const descriptor = reading(file, () => builtin("node:fs").openSync(file, "w"));
  const lines: string[] = [];
  const flush = () => writeAll(descriptor, lines.splice(0).join(""));
  return { flush, add: (line) => lines.push(`${line}\n`) === 1 && queueMicrotask(flush) };
}

function report({ message, fixes }: Problem): void {
  const [fix] = fixes;
  const hints = {
    java: `--java ${fix?.kind === "java" ? fix.java : ""}`,
    encoding: "--encoding NAME",
    main: "-cp PATH MainClass",
    import: "",
  };
  printError(`glassjar: ${message}${fix ? ` (Use ${hints[fix.kind]}.)` : ""}`);
}

// `process.exit` joins V8's compiler threads without serving the collection that one may wait for, and then hangs.
main(process.argv.slice(2)).then(
  (status) => (process.exitCode = status),
  (error: unknown) => {
    if (error instanceof BrokenPipe) return void (process.exitCode = error.status);
    const problem = toProblem(error);
    report(problem);
    process.exitCode = problem.code === "vm-fault" ? STATUSES["vm-fault"] : REFUSED;
  },
);
