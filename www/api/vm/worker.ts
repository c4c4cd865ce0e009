/** What a worker does, in a browser or in Node: it serves one `Runner`. */

import { instantiate } from "./instance.ts";
import { link, type Port } from "./rpc.ts";
import { type Owner, Runner, type Setting } from "./runner.ts";

/** Short enough for output to stream and for Stop to feel immediate; long enough to cost nothing. */
const SLICE_MS = 16;

export class WorkerRunner extends Runner {
  readonly #setModule: (module: WebAssembly.Module) => void;

  constructor(port: Port, setting: Omit<Setting, "instantiate" | "sliceMs">) {
    let setModule!: (module: WebAssembly.Module) => void;
    const module = new Promise<WebAssembly.Module>((resolve) => (setModule = resolve));
    super(link<Owner>(port, () => this).remote, {
      ...setting,
      sliceMs: SLICE_MS,
      instantiate: async (surroundings) => instantiate(await module, surroundings),
    });
    this.#setModule = setModule;
  }

  /** All workers share one compiled module, and with it the engine's optimized code. */
  useModule(module: WebAssembly.Module): void {
    this.#setModule(module);
  }
}
