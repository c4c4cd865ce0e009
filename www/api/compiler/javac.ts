/** The JDK's javac, in one long-lived VM that every call shares. java/javac/ drives it there. */

import catalog from "#build/catalog";
import { faultProblem, fromProblem, JavaException } from "../errors.ts";
import { Execution } from "../execution.ts";
import { sameBytes } from "../input/bytes.ts";
import { JAVA_8_HOME } from "../input/layout.ts";
import { Meter, type Runtime } from "../runtime.ts";
import type { JavaValue, JavaVersion } from "../types.ts";
import { leaseWorker } from "../vm/pool.ts";
import type { GuestFiles, Launch } from "../vm/runner.ts";

export interface Job {
  java: JavaVersion;
  enablePreview: boolean;
  sources: { path: string; text: string }[];
  /** Loose class files by path, which come before the jars. */
  classes: Map<string, Uint8Array>;
  jars: Uint8Array[];
  /** Jars and folders of the host, at the paths where this VM has them mounted. */
  mounted: string[];
}

/** Positions are offsets into the source's text, or -1. `unknownName` is a class name that javac could not find. */
export type RawDiagnostic = [
  kind: string,
  code: string,
  message: string,
  source: number,
  start: number,
  position: number,
  end: number,
  unknownName: string | null,
];

export interface Output {
  diagnostics: RawDiagnostic[];
  classes: Map<string, Uint8Array>;
}

export interface JavacSetting {
  lend: typeof leaseWorker;
  mounts: Launch["mounts"];
}

/** Jars stay in the VM for later compiles. Past this much, it starts afresh. */
const MAX_KEPT_JAR_BYTES = 128 << 20;
/** An abandoned job may finish, which keeps the VM warm; but some sources take javac for ever. */
const ABANDONED_JOB_GRACE_MS = 10_000;

export class Javac {
  static readonly #shared = new Map<Runtime, Javac>();
  readonly #runtime: Runtime;
  readonly #setting: JavacSetting;
  #execution: Execution | undefined;
  #jars: Uint8Array[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  /** Downloads are reported to whoever waits for them. */
  #meter: Meter | undefined;

  static shared(runtime: Runtime): Javac {
    let javac = this.#shared.get(runtime);
    if (!javac) this.#shared.set(runtime, (javac = new Javac(runtime, { lend: leaseWorker, mounts: [] })));
    return javac;
  }

  constructor(runtime: Runtime, setting: JavacSetting) {
    this.#runtime = runtime;
    this.#setting = setting;
  }

  /** Jobs run one at a time. An aborted one rejects at once, and is skipped if it has not begun. */
  compile(job: Job, meter: Meter, signal?: AbortSignal): Promise<Output> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      let giveUp: ReturnType<typeof setTimeout> | undefined;
      let hasBegun = false;
      const abort = () => {
        reject(signal?.reason);
        if (hasBegun) giveUp = setTimeout(() => this.stop(), ABANDONED_JOB_GRACE_MS);
      };
      signal?.addEventListener("abort", abort);
      this.#queue = this.#queue.then(async () => {
        hasBegun = !signal?.aborted;
        if (hasBegun) await this.#compile(job, meter).then(resolve, reject);
        signal?.removeEventListener("abort", abort);
        clearTimeout(giveUp);
      });
    });
  }

  stop(): void {
    this.#execution?.interrupt({ outcome: "stopped" });
    this.#execution = undefined;
  }

  async #compile(job: Job, meter: Meter): Promise<Output> {
    this.#meter = meter;
    if (this.#jars.reduce((bytes, jar) => bytes + jar.length, 0) > MAX_KEPT_JAR_BYTES) this.stop();
    if (!this.#execution || this.#execution.state === "ended")
      [this.#execution, this.#jars] = [this.#start(job.java), []];
    const execution = this.#execution;
    execution.keepAlive(true);
    meter.report("compile");
    try {
      const added: GuestFiles = [];
      const jarPaths = job.jars.map((jar) => this.#pathOf(jar, added));
      await execution.ask((vm) => vm.writeFiles(added));
      const args: JavaValue[] = [
        job.java === 8 ? JAVA_8_HOME : null,
        job.enablePreview,
        job.sources.map(({ path }) => path),
        job.sources.map(({ text }) => text),
        [...job.classes.keys()],
        [...job.classes.values()],
        [...jarPaths, ...job.mounted],
      ];
      const answer = await execution.bridge.call("glassjar.Javac.compile", args);
      const [diagnostics, classes] = answer as [RawDiagnostic[], [string, Int8Array][]];
      return { diagnostics, classes: new Map(classes.map(([path, bytes]) => [path, new Uint8Array(bytes.buffer)])) };
    } catch (error) {
      if (error instanceof JavaException) {
        this.stop();
        throw fromProblem(faultProblem(`javac threw ${error.javaStack}`));
      }
      if (execution.state !== "ended") throw error;
      const { problem, stderr } = await execution.result;
      throw fromProblem(problem ?? faultProblem(`the compiler's VM ended. ${stderr}`));
    } finally {
      this.#meter = undefined;
      execution.keepAlive(false);
    }
  }

  #pathOf(jar: Uint8Array, added: GuestFiles): string {
    const known = this.#jars.findIndex((other) => sameBytes(other, jar));
    const path = `/jars/${known < 0 ? this.#jars.push(jar.slice()) - 1 : known}.jar`;
    if (known < 0) added.push([path, jar]);
    return path;
  }

  #start(target: JavaVersion): Execution {
    const runtime = this.#runtime;
    const meter = Meter.forwarding(() => this.#meter, "compile");
    const prepare = async (): Promise<Launch> => ({
      java: 25,
      manifest: catalog.manifests[25],
      snapshot: catalog.compilers[target],
      files: [],
      mounts: this.#setting.mounts,
      vmOptions: [],
      target: [],
      events: "off",
      pauseAt: undefined,
      natives: [],
    });
    const execution = new Execution({
      runtime,
      meter,
      lend: this.#setting.lend,
      keeps: { output: true, events: false },
      prepare,
    });
    // The compile that meets a failure reports it.
    execution.result.catch(() => {});
    return execution;
  }
}
