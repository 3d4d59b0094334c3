/** What the pointer looks like, and which lock keys are on. */
import koffi from "koffi";
import type { LockKey } from "../../streams/ports.js";
import type { CursorShape } from "../../streams/system.js";
import { C, user32 } from "./api/input.js";

/** By the numbers of IDC_ARROW and the others, which the headers give only as pointers. */
const CURSORS: [number, CursorShape][] = [
  [32512, "default"],
  [32513, "text"],
  [32514, "wait"],
  [32515, "crosshair"],
  [32516, "up"],
  [32642, "nwse-resize"],
  [32643, "nesw-resize"],
  [32644, "ew-resize"],
  [32645, "ns-resize"],
  [32646, "move"],
  [32648, "not-allowed"],
  [32649, "pointer"],
  [32650, "progress"],
  [32651, "help"],
];

export function cursorShape(): CursorShape | null {
  const info = { cbSize: koffi.sizeof("CURSORINFO"), flags: 0, hCursor: 0 };
  if (!user32.GetCursorInfo(info) || !(info.flags & C.CURSOR_SHOWING)) return null;
  return CURSORS.find(([number]) => user32.LoadCursorW(0, number) === info.hCursor)?.[1] ?? null;
}

export function locks(): Record<LockKey, boolean> {
  const isOn = (code: number): boolean => (user32.GetKeyState(code) & 1) === 1;
  return { CapsLock: isOn(C.VK_CAPITAL), NumLock: isOn(C.VK_NUMLOCK), ScrollLock: isOn(C.VK_SCROLL) };
}
