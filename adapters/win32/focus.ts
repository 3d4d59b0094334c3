/** The keyboard focus within a program's own thread, whatever is in front. */
import { once } from "node:events";
import { isMainThread, Worker, workerData } from "node:worker_threads";
import koffi from "koffi";
import { kernel32 } from "./api/system.js";
import { user32 } from "./api/windows.js";

/** The window with the keyboard focus in the same thread, or 0. */
export function focusNear(hwnd: number): number {
  const info = { cbSize: koffi.sizeof("GUITHREADINFO"), hwndFocus: 0 };
  const thread = user32.GetWindowThreadProcessId(hwnd, null);
  return thread && user32.GetGUIThreadInfo(thread, info) ? info.hwndFocus : 0;
}

/** Joins this thread's input to the window's, and gives the call that parts them. Undefined if Windows refuses. */
export function shareInput(hwnd: number): (() => void) | undefined {
  const threads = [kernel32.GetCurrentThreadId(), user32.GetWindowThreadProcessId(hwnd, null)];
  return user32.AttachThreadInput(...threads, 1) ? () => void user32.AttachThreadInput(...threads, 0) : undefined;
}

/**
 * No message moves the focus and leaves a field's selection alone. SetFocus does, but only from a thread that shares
 * the application's input, and it waits for the application. So each time a thread is started for it.
 * SetActiveWindow makes a top-level window the active one of its own thread, and leaves the foreground alone.
 */
export async function giveFocus(hwnd: number, by: "SetFocus" | "SetActiveWindow" = "SetFocus"): Promise<void> {
  const worker = new Worker(new URL(import.meta.url), { workerData: { focus: hwnd, by } });
  await once(worker, "exit");
}

if (!isMainThread && workerData?.focus) {
  const part = shareInput(workerData.focus);
  if (part) user32[workerData.by as "SetFocus" | "SetActiveWindow"](workerData.focus);
  part?.();
}
