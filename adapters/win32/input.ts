import { DeskError } from "../../streams/errors.js";
import { Held } from "../../streams/held.js";
import type { Input } from "../../streams/ports.js";
import { quote } from "../../streams/text.js";
import { foreground, titleOf, toHwnd } from "./hwnd.js";
import { cursorShape, locks } from "./indicators.js";
import { Keyboard, modifiersDown } from "./keyboard.js";
import { Pointer } from "./pointer.js";
import { requireReachable } from "./send-input.js";
import { requireDesktopShown } from "./session.js";
import { listWindows } from "./window-list.js";

/** Programs take a control character for a command, such as Backspace or Ctrl+C. */
export function requireTypable(text: string): void {
  const control = /(?![\n\r\t])\p{Cc}/u.exec(text)?.[0];
  if (control === undefined) return;
  const message = `The control character ${quote(control)} can't be typed. Remove it, or use press.`;
  throw new DeskError("invalid", message, { delivered: "no" });
}

function requireKeyboardFor(id: string): void {
  const hwnd = toHwnd(id);
  requireReachable(hwnd);
  const active = foreground();
  const isItsPopup = (): boolean =>
    listWindows().windows.some((window) => window.id === id && window.kind === "popup" && window.owner === `${active}`);
  if (active !== hwnd && !isItsPopup()) {
    const message = `The window ${quote(titleOf(hwnd))} has lost the focus. Focus it, then type the rest.`;
    throw new DeskError("waiting_for_focus", message, { delivered: "no" });
  }
  const held = modifiersDown();
  if (held.length === 0) return;
  const message = `${held.join("+")} is held down, so typing could fire shortcuts. Try again once it is released.`;
  throw new DeskError("blocked", message, { delivered: "no" });
}

export function createInput(): { input: Input; releaseAll(): Promise<void> } {
  const held = new Held();
  const pointer = new Pointer(held);
  const keyboard = new Keyboard(held);
  const input: Input = {
    async state(window) {
      requireDesktopShown();
      // While an elevated window is in front, Windows drops even the pointer's moves.
      requireReachable(window === null ? foreground() : toHwnd(window));
      return { pointer: pointer.position(), buttons: pointer.buttonsDown(), modifiers: modifiersDown() };
    },
    cursor: async () => cursorShape(),
    locks: async () => locks(),
    move: async (to) => pointer.move(to),
    button: async (button, down) => (down ? pointer.press(button) : pointer.release(button)),
    wheel: async (direction) => pointer.wheel(direction),
    key: async (key, down) => (down ? keyboard.press(key) : keyboard.release(key)),
    async tap(key) {
      keyboard.press(key);
      await keyboard.release(key);
    },
    async text(text, window) {
      requireTypable(text);
      requireKeyboardFor(window);
      keyboard.type(text);
    },
  };
  return { input, releaseAll: () => held.releaseAll() };
}
