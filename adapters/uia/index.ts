/** Accessibility on Windows: UI Automation, window messages where that gives nothing, and the Java Access Bridge. */
import { setTimeout as delay } from "node:timers/promises";
import type { OpenAdapter } from "../../streams/ports.js";
import { becomeDpiAware } from "../win32/ffi/dpi.js";
import { WinEventPump } from "../win32/ffi/win-events.js";
import { Client } from "./com/client.js";
import { Subscriptions } from "./com/subscriptions.js";
import { createControls } from "./controls/index.js";
import { JavaBridge } from "./java/index.js";
import { WindowsAccessibility } from "./port.js";

/** What a hung application holds beyond this goes with the process. */
const CLOSE_WAIT_MS = 1500;

export const open: OpenAdapter<"accessibility" | "controls"> = async ({ log, fail }) => {
  becomeDpiAware();
  const client = Client.create();
  const subscriptions = new Subscriptions(client, log);
  const pump = new WinEventPump(fail);
  const java = new JavaBridge(log, fail);
  const accessibility = new WindowsAccessibility({ client, subscriptions, pump, java, log });
  const free = async (): Promise<void> => {
    await accessibility.closeAll();
    await subscriptions.close();
    await client.close();
  };
  return {
    ports: { accessibility, controls: createControls() },
    async close() {
      await Promise.all([Promise.race([free(), delay(CLOSE_WAIT_MS, undefined, { ref: false })]), pump.close()]);
      await java.close();
    },
  };
};
