import koffi from "koffi";
import { DeskError } from "../../streams/errors.js";
import { quote } from "../../streams/text.js";
import { C, OUR_MARK, user32 } from "./api/input.js";
import { outranksUs } from "./elevation.js";
import { pidOf, titleOf } from "./hwnd.js";
import { requireDesktopShown } from "./session.js";

export interface MouseEvent {
  dwFlags: number;
  dx?: number;
  dy?: number;
  mouseData?: number;
}

export interface KeyEvent {
  dwFlags: number;
  wVk: number;
  wScan: number;
}

let sentAt = Number.NEGATIVE_INFINITY;

/** When we last sent any, by `performance.now`. */
export const lastSent = (): number => sentAt;

function inject(events: readonly (MouseEvent | KeyEvent)[]): number {
  const size = C["sizeof(INPUT)"];
  const inputs = Buffer.alloc(events.length * size);
  events.forEach((event, index) => {
    const [type, offset, struct] =
      "wVk" in event
        ? [C.INPUT_KEYBOARD, C["offsetof(INPUT, ki)"], "KEYBDINPUT"]
        : [C.INPUT_MOUSE, C["offsetof(INPUT, mi)"], "MOUSEINPUT"];
    inputs.writeUInt32LE(type, index * size);
    koffi.encode(inputs, index * size + offset, struct, { ...event, dwExtraInfo: OUR_MARK });
  });
  const taken = user32.SendInput(events.length, inputs, size);
  sentAt = performance.now();
  return taken;
}

/** Sends the events in one piece: nothing that the person does comes between them. */
export function send(events: readonly (MouseEvent | KeyEvent)[]): void {
  const taken = events.length && inject(events);
  if (taken === events.length) return;
  const last = events[taken - 1];
  if (!last) requireDesktopShown();
  else if ("wVk" in last) inject([{ ...last, dwFlags: last.dwFlags | C.KEYEVENTF_KEYUP }]);
  const message = "Windows refused the input: another program is blocking it. Try again when that has ended.";
  throw new DeskError("blocked", message, { delivered: last ? "unknown" : "no" });
}

/** Windows lets the source of the last input choose the foreground window. An empty event is enough. */
export function claimLastInput(): void {
  inject([{ dwFlags: 0 }]);
}

export function isDown(virtualKey: number): boolean {
  return user32.GetAsyncKeyState(virtualKey) < 0;
}

export function requireReachable(hwnd: number): void {
  if (!hwnd || !outranksUs(pidOf(hwnd))) return;
  throw new DeskError(
    "blocked",
    `The window ${quote(titleOf(hwnd))} runs as administrator, so Windows keeps our input from it. ` +
      "Ask the person to do this step, or to start that program without elevation.",
    { delivered: "no" },
  );
}
