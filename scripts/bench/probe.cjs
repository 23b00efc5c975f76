// Preloaded into a measured process, which then reports its own use of CPU and memory.
const usage = () => {
  const { user, system } = process.cpuUsage();
  return {
    cpu: (user + system) / 1000,
    peak: process.resourceUsage().maxRSS / 1024,
    heap: process.memoryUsage().heapUsed / 2 ** 20,
  };
};
process.on("message", (collect) => {
  if (collect) globalThis.gc();
  process.send(usage());
});
process.channel.unref();
process.on("exit", () => require("node:fs").writeSync(4, JSON.stringify(usage())));
