/**
 * Starts the daemon or the service's keeper, and exits as soon as that reports. It is then no descendant of the host,
 * which may kill its whole process tree or close its job. A failure goes to the parent as one message.
 */
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { ALLOCATOR_ENV, HEAP_FLAGS } from "../../adapters/helper/memory.js";
import { messageOf } from "../../streams/errors.js";

const [node = "", ...command] = process.argv.slice(2);
const args = [...HEAP_FLAGS, ...command];

/** The one line that it writes, or nothing if it ends before that. */
async function start(): Promise<string> {
  if (process.platform === "win32") {
    const { startOutsideJobs } = await import("../../adapters/win32/breakaway.js");
    return startOutsideJobs(node, args);
  }
  const env = { ...ALLOCATOR_ENV, ...process.env };
  const daemon = spawn(node, args, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  return new Promise((resolve, reject) => {
    daemon.on("error", reject);
    createInterface(daemon.stdout)
      .on("line", resolve)
      .on("close", () => resolve(""));
  });
}

const failure: string = await start()
  .then((line) => (line ? JSON.parse(line) : "The daemon ended at its start. Run `deskwatch daemon` to see why."))
  .catch((error) => `The daemon could not be started: ${messageOf(error)}`);
if (failure && process.connected) process.send?.(failure, () => process.exit(1));
else process.exit(0);
