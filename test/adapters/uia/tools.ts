/** The product's tools on the test server's windows, with real input. */
import { beforeAll } from "vitest";
import type { Ports, WindowInfo } from "../../../streams/ports.js";
import type { Connection } from "../../support/product.js";
import { ok } from "../../support/results.js";
import type { WindowsRig } from "../../support/windows.js";
import { placePointer } from "../../support/windows-stage.js";
import { type Bridge, openAdapter } from "../../support/wine/bridge.js";
import { startCore } from "./core.js";
import { signal, type View } from "./driver.js";
import type { Server } from "./server.js";

export interface Served {
  rig: WindowsRig;
  server: Server;
  /** The test's own window. */
  root: number;
  served: WindowInfo;
  open(): Promise<View>;
}

export type Call = (tool: string, args?: object) => ReturnType<typeof ok>;

/** The core sees one window alone, by default the test's own, and has let go of it when this resolves. */
export type WithTools = <T>(use: (call: Call, client: Connection) => Promise<T>, window?: WindowInfo) => Promise<T>;

export function useTools(now: () => Served): WithTools {
  let desktop: Bridge<Ports>;
  beforeAll(async () => {
    desktop = await openAdapter(now().rig, "adapters/win32/index.js");
    await placePointer(now().rig);
    return desktop.close;
  });
  return async (use, window = now().served) => {
    const { rig, server } = now();
    const core = await startCore(rig, desktop.ports, server.trees.port, window);
    try {
      return await use((tool, args) => ok(core.client, tool, { window: window.title, ...args }), core.client);
    } finally {
      await core.stop();
      await server.trees.port.close(window.id, signal);
    }
  };
}
