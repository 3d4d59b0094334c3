/** The process of the disposable window. It ends with the window, or with a parent that has a channel to it. */
import { setImmediate as nextTurn } from "node:timers/promises";
import { messageOf } from "../../streams/errors.js";
import type { Reply, Request } from "./protocol.js";

const reply = (message: Reply): Promise<unknown> =>
  new Promise((resolve) => process.send?.(message, resolve) ?? resolve(undefined));

process.on("disconnect", () => process.exit());
try {
  const { openWindow } = process.platform === "win32" ? await import("./win32.js") : await import("./gtk.js");
  const window = openWindow(process.argv[2] as string);
  process.on("message", async (request: Request) => {
    if (request.kind === "status") window.setStatus(request.text);
    await reply({ state: window.state() });
    if (request.kind === "hang") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, request.ms);
  });
  await reply({ state: window.state() });
  while (window.turn()) await nextTurn();
} catch (error) {
  await reply({ problem: messageOf(error) });
}
process.exit();
