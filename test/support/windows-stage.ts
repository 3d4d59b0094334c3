import { afterAll, beforeAll } from "vitest";
import type { Connection, Product } from "./product.js";
import { waitFor } from "./results.js";
import { startWindows, type WindowsRig, type WineOptions } from "./windows.js";
import { startWin32Fixture, type WindowsProgram } from "./wine/fixture.js";
import { connectWhenReady, startWindowsProduct } from "./wine/product.js";

export interface WindowsStage {
  rig: WindowsRig;
  product: Product;
  client: Connection;
  /** Starts the fixture, and waits until deskwatch sees its content. */
  open(title?: string): Promise<WindowsProgram>;
  /** Kills a process by the pid that Windows gives it, as Task Manager would. */
  kill(pid: number): Promise<void>;
}

/** Until the pointer has been moved, Wine puts it at 0,0, the abort corner, for a moment after any window has changed. */
export async function placePointer(rig: WindowsRig) {
  const bind = JSON.stringify(`file:///${rig.path(`${rig.root}/dist/adapters/win32/api/input.js`)}`);
  await rig.run(rig.node, ["-e", `import(${bind}).then(({ user32 }) => user32.SetCursorPos(900, 650))`]);
}

/**
 * Windows, or Wine on Linux, with the product on it and a client connected, for the tests of one file or `describe`.
 * On Windows itself the desktop is the person's: always name a window of the test's own.
 */
export function useWindowsStage(config?: object, options?: WineOptions & { around?: string[] }): WindowsStage {
  const stage = {
    async open(title = "Fixture") {
      const fixture = await startWin32Fixture(stage.rig, { title });
      await waitFor(stage.client, { window: title, target: 'button "Count"' });
      return fixture;
    },
    kill: async (pid) => void (await stage.rig.run(stage.rig.node, ["-e", `process.kill(${pid})`])),
  } as WindowsStage;
  beforeAll(async () => {
    stage.rig = await startWindows(options);
    stage.product = await startWindowsProduct(stage.rig, { config, around: options?.around });
    stage.client = await connectWhenReady(stage.product);
    // Only now does a program keep the desktop, and with it the place, alive.
    if (stage.rig.wine) await placePointer(stage.rig);
  });
  afterAll(async () => {
    try {
      await stage.product?.stop();
    } finally {
      await stage.rig?.stop();
    }
  });
  return stage;
}
