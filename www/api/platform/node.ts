import { builtin, readBytes } from "./node-setting.ts";
import type { Platform } from "./platform.ts";

/** A bundle of this module lies in the package's own folder. */
export const packagedRuntime = new URL("runtime/", import.meta.url);

export const platform: Platform = {
  locate: (name) => new URL(name, packagedRuntime),
  readFile: readBytes,

  spawn({ folder = packagedRuntime }) {
    const { Worker } = builtin("node:worker_threads");
    // The parent's flags, such as --input-type or --test, are not for a worker.
    const worker = new Worker(new URL("node-worker.js", import.meta.url), {
      workerData: folder.href,
      execArgv: [],
      env: {},
    });
    return {
      post: (message) => worker.postMessage(message),
      listen: (listener) => worker.on("message", listener),
      onFailure: (listener) => worker.on("error", listener),
      keepAlive: (alive) => (alive ? worker.ref() : worker.unref()),
      terminate: () => void worker.terminate(),
    };
  },
};
