import { WorkerRunner } from "../vm/worker.ts";

// Unlike a timer, a message is not delayed by 4 ms, nor by a second in a background tab.
const { port1, port2 } = new MessageChannel();

new WorkerRunner(
  {
    post: (message) => postMessage(message),
    listen: (listener) => addEventListener("message", (event) => listener(event.data)),
  },
  {
    now: () => performance.now(),
    fillRandom: (buffer) => crypto.getRandomValues(buffer),
    inflate: async (deflated) =>
      new Uint8Array(
        await new Response(new Response(deflated).body?.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer(),
      ),
    breathe: () =>
      new Promise((resolve) => {
        port1.onmessage = () => resolve();
        port2.postMessage(null);
      }),
  },
);
