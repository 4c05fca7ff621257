// node in-node.js FILE OPTIONS: one cold report in a process of its own, with its peak memory.
const [path, options] = process.argv.slice(2);
const start = performance.now();
const { analyze, memoryUse } = await import("../../dist/lib/index.js");
const value = await analyze(path, JSON.parse(options));
const ms = performance.now() - start;
const { peak } = await memoryUse();
console.log(JSON.stringify({ ms, value, peak, resident: process.resourceUsage().maxRSS * 1024 }));
