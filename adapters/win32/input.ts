import { asyncScheduler } from "rxjs";
import { DeskError, toDeskError } from "../../streams/errors.js";
import { Held } from "../../streams/held.js";
import type { Input } from "../../streams/ports.js";
import { quote } from "../../streams/text.js";
import { sleep } from "../../streams/wait.js";
import { frontOf } from "../../streams/windows.js";
import { foreground, titleOf, toHwnd } from "./hwnd.js";
import { cursorShape, locks } from "./indicators.js";
import { Keyboard, modifiersDown } from "./keyboard.js";
import { ping } from "./patience.js";
import { Pointer } from "./pointer.js";
import { requireReachable } from "./send-input.js";
import { requireDesktopShown } from "./session.js";
import { toolkitOf } from "./toolkit.js";
import { listWindows } from "./window-list.js";

/** Windows 11's Notepad repeats and drops characters that come less than about 20 ms apart. */
const SLOW_KEY_MS = 30;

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
  const getsItsKeys = (): boolean => {
    const list = listWindows();
    const isItsPopup = list.windows.some(
      (each) => each.id === id && each.kind === "popup" && each.owner === `${active}`,
    );
    return isItsPopup || frontOf(list) === id;
  };
  if (active !== hwnd && !getsItsKeys()) {
    const message = `The window ${quote(titleOf(hwnd))} has lost the focus. Focus it, then type the rest.`;
    throw new DeskError("waiting_for_focus", message, { delivered: "no" });
  }
  const held = modifiersDown();
  if (held.length === 0) return;
  const message = `${held.join("+")} is held down, so typing could fire shortcuts. Try again once it is released.`;
  throw new DeskError("blocked", message, { delivered: "no" });
}

/** While an elevated window is in front, Windows drops all input, even the pointer's moves, and reports success. */
function unlessDropped(send: () => void): void {
  requireReachable(foreground());
  send();
}

/** One character at a time, each once the window has had the time for the last. */
async function typeSlowly(keyboard: Keyboard, text: string, window: string, signal: AbortSignal): Promise<void> {
  for (const [sent, character] of (text.match(/\r\n|./gsu) ?? []).entries()) {
    try {
      await sleep(SLOW_KEY_MS, asyncScheduler, signal);
      await ping(toHwnd(window), signal);
      requireKeyboardFor(window);
      keyboard.type(character);
    } catch (error) {
      const { code, message } = toDeskError(error);
      throw sent === 0 ? error : new DeskError(code, message, { delivered: "yes" });
    }
  }
}

export function createInput(): { input: Input; releaseAll(): Promise<void> } {
  const held = new Held();
  const pointer = new Pointer(held);
  const keyboard = new Keyboard(held);
  const input: Input = {
    async state(window) {
      requireDesktopShown();
      if (window !== null) requireReachable(toHwnd(window));
      return { pointer: pointer.position(), buttons: pointer.buttonsDown(), modifiers: modifiersDown() };
    },
    cursor: async () => cursorShape(),
    locks: async () => locks(),
    move: async (to) => unlessDropped(() => pointer.move(to)),
    button: async (button, down) => (down ? unlessDropped(() => pointer.press(button)) : pointer.release(button)),
    wheel: async (direction) => unlessDropped(() => pointer.wheel(direction)),
    key: async (key, down) => (down ? unlessDropped(() => keyboard.press(key)) : keyboard.release(key)),
    async tap(key) {
      unlessDropped(() => keyboard.press(key));
      await keyboard.release(key);
    },
    async text(text, window, signal) {
      requireTypable(text);
      requireKeyboardFor(window);
      if (toolkitOf(toHwnd(window)) === "notepad") await typeSlowly(keyboard, text, window, signal);
      else keyboard.type(text);
    },
  };
  return { input, releaseAll: () => held.releaseAll() };
}
