// Preloaded into a Node process: prints its peak resident memory in bytes as it ends.
// `resourceUsage().maxRSS` would not do, as Linux lets it start at the parent's.
const { readFileSync, writeSync } = require("node:fs");

process.on("exit", () => writeSync(2, `${/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1] * 1024}`));
