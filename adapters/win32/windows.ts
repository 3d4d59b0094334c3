import { asyncScheduler } from "rxjs";
import { DeskError } from "../../streams/errors.js";
import { centre } from "../../streams/geometry.js";
import type { Point, Rect } from "../../streams/model.js";
import { APP_DEADLINE_MS, type Log, type Windows } from "../../streams/ports.js";
import { quote } from "../../streams/text.js";
import { sleep } from "../../streams/wait.js";
import { C, user32 } from "./api/windows.js";
import type { WinEventPump } from "./ffi/win-events.js";
import { foreground, frameRect, gone, outerRect, titleOf, toHwnd, topLevelOf } from "./hwnd.js";
import { listMonitors } from "./monitors.js";
import { inTime, ping, unresponsive } from "./patience.js";
import { ancestorsOf } from "./processes.js";
import { claimLastInput, requireReachable } from "./send-input.js";
import { terminalsOf } from "./terminals.js";
import { accessoryWindows, liveWindows, unlistedWindows } from "./window-list.js";

const RESTORE_POLL_MS = 10;
const QUIETLY = C.SWP_NOACTIVATE | C.SWP_ASYNCWINDOWPOS;

/** Requests are queued for the window's thread. One to a hung window would take effect long after we had given up. */
async function listening(id: string, signal: AbortSignal): Promise<number> {
  const hwnd = toHwnd(id);
  requireReachable(hwnd);
  await ping(hwnd, signal);
  return hwnd;
}

/** From minimized, a window that was maximized before takes two steps. */
function restore(hwnd: number): void {
  const steps = user32.IsIconic(hwnd) ? 2 : Number(user32.IsZoomed(hwnd) !== 0);
  for (let step = 0; step < steps; step++) user32.ShowWindowAsync(hwnd, C.SW_RESTORE);
}

async function activate(id: string, signal: AbortSignal): Promise<void> {
  const hwnd = toHwnd(id);
  await ping(hwnd, signal);
  if (user32.IsIconic(hwnd)) user32.ShowWindowAsync(hwnd, C.SW_RESTORE);
  // As on the taskbar, a blocked window passes the focus to its dialog.
  const target = user32.IsWindowEnabled(hwnd) ? hwnd : user32.GetLastActivePopup(hwnd) || hwnd;
  // Activation doesn't raise a window that is active already, nor any under Wine. Its event then tells the new order.
  user32.SetWindowPos(target, C.HWND_TOP, 0, 0, 0, 0, QUIETLY | C.SWP_NOMOVE | C.SWP_NOSIZE);
  await ping(target, signal);
  if (foreground() === target) return;
  claimLastInput();
  await inTime(user32.SetForegroundWindow.async(target), () => unresponsive(hwnd, "unknown"), signal);
}

async function setRect(id: string, rect: Rect, signal: AbortSignal): Promise<void> {
  const hwnd = await listening(id, signal);
  restore(hwnd);
  // Its invisible borders can be measured only in the normal state.
  for (const deadline = Date.now() + APP_DEADLINE_MS; user32.IsIconic(hwnd) || user32.IsZoomed(hwnd); ) {
    if (Date.now() > deadline) throw unresponsive(hwnd, "unknown");
    await sleep(RESTORE_POLL_MS, asyncScheduler, signal);
  }
  await ping(hwnd, signal);
  const [outer, frame] = [outerRect(hwnd), frameRect(hwnd)];
  const [x, y, width, height] = (["x", "y", "width", "height"] as const).map(
    (key) => rect[key] + outer[key] - frame[key],
  );
  // On reaching a monitor of another scale a program resizes itself, so it is told again.
  const stays =
    user32.MonitorFromWindow(hwnd, C.MONITOR_DEFAULTTONEAREST) ===
    user32.MonitorFromPoint(centre(rect), C.MONITOR_DEFAULTTONEAREST);
  for (let times = stays ? 1 : 2; times > 0; times--)
    user32.SetWindowPos(hwnd, 0, x, y, width, height, QUIETLY | C.SWP_NOZORDER);
}

async function close(id: string, signal: AbortSignal): Promise<void> {
  const hwnd = await listening(id, signal);
  if (!user32.IsWindowEnabled(hwnd)) {
    const message = `The window ${quote(titleOf(hwnd))} is waiting for a dialog. Answer that first.`;
    throw new DeskError("disabled", message, { delivered: "no" });
  }
  if (!user32.PostMessageW(hwnd, C.WM_SYSCOMMAND, C.SC_CLOSE, 0)) throw gone(id);
}

async function windowAt(point: Point, signal: AbortSignal): Promise<string | null> {
  const late = (): DeskError =>
    new DeskError("unresponsive", "The window at that point is not responding. Wait for it, then try again.", {
      delivered: "no",
    });
  const hwnd = topLevelOf(await inTime(user32.WindowFromPoint.async(point), late, signal));
  return hwnd && hwnd !== user32.GetDesktopWindow() ? `${hwnd}` : null;
}

export function createWindows(pump: WinEventPump, log: Log): Windows {
  const live = liveWindows(pump, log);
  return {
    list$: live.list$,
    list: () => live.list(),
    unlisted: async () => unlistedWindows(),
    accessories: async () => accessoryWindows(),
    monitors: async () => listMonitors(),
    windowAt,
    activate,
    setRect,
    async setState(id, state, signal) {
      const hwnd = await listening(id, signal);
      if (state === "normal") restore(hwnd);
      else user32.ShowWindowAsync(hwnd, state === "minimized" ? C.SW_MINIMIZE : C.SW_MAXIMIZE);
    },
    async setFlag(id, flag, on, signal) {
      const hwnd = await listening(id, signal);
      if (flag === "visible") user32.ShowWindowAsync(hwnd, on ? C.SW_SHOWNA : C.SW_HIDE);
      else await inTime(user32.EnableWindow.async(hwnd, Number(on)), () => unresponsive(hwnd, "unknown"), signal);
    },
    close,
    ping: async (id, signal) => ping(toHwnd(id), signal),
    async ancestors(pid) {
      const line = ancestorsOf(pid);
      return [...line, ...terminalsOf([pid, ...line])];
    },
  };
}
