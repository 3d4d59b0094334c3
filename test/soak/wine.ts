/** The Windows backend under Wine. It has no accessibility bus, and the end of the X server would be that of Wine. */
import { join } from "node:path";
import { startWindows } from "../support/windows.js";
import { placePointer } from "../support/windows-stage.js";
import { startWin32Fixture } from "../support/wine/fixture.js";
import { connectWhenReady, startWindowsProduct } from "../support/wine/product.js";
import type { Machine, MachineOptions } from "./machine.js";

export async function startWine(options: MachineOptions): Promise<Machine> {
  const rig = await startWindows();
  const product = await startWindowsProduct(rig, { env: options.env(rig.path), config: options.config(rig.path) });
  const stop = () => product.stop().finally(() => rig.stop());
  try {
    await (await connectWhenReady(product)).close();
    await placePointer(rig);
  } catch (error) {
    await stop();
    throw error;
  }
  const outsider = [new URL("outsider.cjs", import.meta.url), join(rig.root, "package.json")].map(rig.path);
  const ask = async (question: string) => JSON.parse(await rig.run(rig.node, [...outsider, question]));
  return {
    product,
    secondProduct: () => startWindowsProduct(rig),
    helpers: ["win32", "uia"],
    // On Windows a write to a full pipe blocks the whole process.
    relays: ["relay"],
    parts: [],
    toolkits: ["win32"],
    open: (_, title) => startWin32Fixture(rig, { title }),
    kill: async (pids) => void (await rig.run(rig.node, ["-e", `for (const pid of [${pids}]) process.kill(pid)`])),
    async handles(pids) {
      const counts = await ask("handles");
      return pids.map((pid) => counts[pid]);
    },
    down: () => ask("down"),
    stop,
  };
}
