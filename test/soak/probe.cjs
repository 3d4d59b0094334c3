/**
 * Preloaded into each process of the product. It tells the soak that the process lives and, when asked, what it holds.
 * It keeps no process alive.
 */
const { connect } = require("node:net");
const { getHeapCodeStatistics, setFlagsFromString } = require("node:v8");
const { runInNewContext } = require("node:vm");

if (require("node:worker_threads").isMainThread) {
  const socket = connect(Number(process.env.DESKWATCH_SOAK_PORT), "127.0.0.1").unref();
  const say = (message) => socket.write(`${JSON.stringify(message)}\n`);
  const pasts = /deskwatch-daemon\.js$/.test(process.argv[1]) && require("./pasts.cjs");
  let collect;
  const collected = () => {
    setFlagsFromString("--expose-gc");
    collect ??= runInNewContext("gc");
    // The second frees what the first has only finalized.
    collect();
    collect();
    const { code_and_metadata_size, bytecode_and_metadata_size } = getHeapCodeStatistics();
    return { ...process.memoryUsage(), code: code_and_metadata_size + bytecode_and_metadata_size };
  };
  socket.on("error", () => {});
  socket.on("data", () => {
    const whole = collected();
    const { heapUsed, code } = pasts ? pasts.withoutPasts(collected) : whole;
    say({
      data: (heapUsed - code + whole.external) / 1e6,
      code: code / 1e6,
      pasts: (whole.heapUsed - heapUsed) / 1e6,
      resident: whole.rss / 1e6,
      pending: process.getActiveResourcesInfo().length,
    });
  });
  say({ pid: process.pid, command: process.argv.slice(1).join(" ").replaceAll("\\", "/") });
}
