import { WorkerRunner } from "../vm/worker.ts";
import { builtin, nodeSetting } from "./node-setting.ts";

const { parentPort, workerData } = builtin("node:worker_threads");

new WorkerRunner(
  { post: (message) => parentPort?.postMessage(message), listen: (listener) => parentPort?.on("message", listener) },
  nodeSetting(new URL(workerData as string)),
);
