import type { OpenAdapter, Ports } from "../../streams/ports.js";
import { background } from "./background.js";
import { capture } from "./capture.js";
import { Win32Clipboard } from "./clipboard/index.js";
import { Companion } from "./companion/index.js";
import { isolatedPorts } from "./desktop/limits.js";
import { becomeDpiAware } from "./ffi/dpi.js";
import { WinEventPump } from "./ffi/win-events.js";
import { files } from "./files.js";
import { createInput } from "./input.js";
import { processes } from "./process-port.js";
import { requireInteractiveStation } from "./session.js";
import { createWindows } from "./windows.js";

export const open: OpenAdapter<Exclude<keyof Ports, "accessibility" | "controls" | "keyring">> = async ({
  fail,
  log,
}) => {
  becomeDpiAware();
  requireInteractiveStation();
  const pump = new WinEventPump(fail);
  const clipboard = new Win32Clipboard(fail);
  const companion = new Companion(log);
  const { input, releaseAll } = createInput();
  return {
    ports: {
      windows: createWindows(pump, log),
      input,
      background,
      capture: {
        ...capture,
        screen: (rect, signal) => companion.withoutLabels(rect, (area) => capture.screen(area, signal)),
      },
      clipboard: clipboard.port,
      overlay: companion.overlay,
      notifier: companion.notifier,
      presence: companion.presence,
      processes,
      files,
      ...(process.env.DESKWATCH_DESKTOP_NUMBER && isolatedPorts({ input, capture })),
    },
    async close() {
      await releaseAll();
      await Promise.all([pump.close(), clipboard.close(), companion.close()]);
    },
  };
};
