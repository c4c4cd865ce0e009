// Preloaded into a Node process, to print its peak resident memory in bytes as it ends.
process.on("exit", () => require("node:fs").writeSync(2, String(process.resourceUsage().maxRSS * 1024)));
