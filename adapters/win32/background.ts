/** Mouse and key messages, posted to a window as its own message loop would have got them. */
import { asyncScheduler } from "rxjs";
import { DeskError, hasCode } from "../../streams/errors.js";
import { modifierOf } from "../../streams/keys.js";
import type { Point } from "../../streams/model.js";
import type { Background, Keystroke, Recipient } from "../../streams/ports/background.js";
import type { Modifier } from "../../streams/ports.js";
import { quote } from "../../streams/text.js";
import { NEVER_ABORTED, sleep } from "../../streams/wait.js";
import { C, user32 as input } from "./api/input.js";
import { user32, C as W } from "./api/windows.js";
import { focusNear, giveFocus, shareInput } from "./focus.js";
import { gone, toHwnd, topLevelOf, words } from "./hwnd.js";
import { requireTypable } from "./input.js";
import { findKey, layoutOf } from "./keyboard.js";
import { inTime, ping, unresponsive } from "./patience.js";
import { requireReachable } from "./send-input.js";
import { toolkitOf } from "./toolkit.js";

const BUTTONS = {
  left: { flag: C.MK_LBUTTON, down: C.WM_LBUTTONDOWN, up: C.WM_LBUTTONUP, again: C.WM_LBUTTONDBLCLK },
  right: { flag: C.MK_RBUTTON, down: C.WM_RBUTTONDOWN, up: C.WM_RBUTTONUP, again: C.WM_RBUTTONDBLCLK },
  middle: { flag: C.MK_MBUTTON, down: C.WM_MBUTTONDOWN, up: C.WM_MBUTTONUP, again: C.WM_MBUTTONDBLCLK },
};
/** The code in messages first, then that of the left key. */
const MODIFIERS: Record<Modifier, [number, ...number[]]> = {
  Control: [C.VK_CONTROL, C.VK_LCONTROL],
  Alt: [C.VK_MENU, C.VK_LMENU],
  Shift: [C.VK_SHIFT, C.VK_LSHIFT],
  Meta: [C.VK_LWIN],
};
/** The item Paste of a console's system menu. Ctrl+V and Ctrl+Shift+V each depend on its settings and on the program in it. */
const ID_CONSOLE_PASTE = 0xfff1;
const IS_DOWN = 0x80;
const MAX_DEPTH = 64;
/** The window has just answered. This is mostly for our own thread to start, on a busy machine. */
const ATTEND_MS = 10_000;
/** Sent messages overtake posted ones, so one answer proves nothing. Between several, the queue is read. */
const DRAIN = { rounds: 3, gapMs: 5 };

function inClient(hwnd: number, { x, y }: Point): Point {
  // With a count of 1, only the first corner is mapped.
  const corner = { left: x, top: y };
  user32.MapWindowPoints(0, hwnd, corner, 1);
  return { x: corner.left, y: corner.top };
}

/** This passes through a group box to the controls that it frames, as a real click does. */
function childAt(window: number, at: Point): number {
  let hwnd = window;
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const child = user32.RealChildWindowFromPoint(hwnd, inClient(hwnd, at));
    if (!child || child === hwnd) break;
    hwnd = child;
  }
  return hwnd;
}

/** The window to post to, once it is known to take messages now: a hung one would act on them whenever it woke. */
async function reach({ window, control }: Recipient, at: Point | undefined, signal: AbortSignal): Promise<number> {
  const top = toHwnd(window);
  const own = (hwnd: number): number => (topLevelOf(hwnd) === topLevelOf(top) ? hwnd : 0);
  const hwnd = control !== undefined ? own(toHwnd(control)) : at ? childAt(top, at) : own(focusNear(top)) || top;
  if (!hwnd) throw gone(control ?? window);
  requireReachable(hwnd);
  if (!user32.IsWindowEnabled(hwnd) || !user32.IsWindowEnabled(top)) {
    throw new DeskError("disabled", "The control or its window is disabled. Do what enables it first.", {
      delivered: "no",
    });
  }
  await ping(hwnd, signal);
  return hwnd;
}

/** The first of several messages may close the window, which is no failure. */
function post(hwnd: number, message: number, w: number, l: number): void {
  if (!user32.PostMessageW(hwnd, message, w, l) && user32.IsWindow(hwnd)) throw unresponsive(hwnd, "unknown");
}

async function drained(hwnd: number): Promise<void> {
  try {
    for (let round = 0; round < DRAIN.rounds; round++) {
      await sleep(DRAIN.gapMs, asyncScheduler, NEVER_ABORTED);
      await ping(hwnd, NEVER_ABORTED);
    }
  } catch (error) {
    // It has the messages, and is busy with them or has closed for them.
    if (!hasCode(error, "stale", "unresponsive")) throw error;
  }
}

/** Programs ask their thread's key state for the modifiers. No message changes that, but a thread that shares it can. */
async function withModifiers(hwnd: number, modifiers: Modifier[], postAll: () => void): Promise<void> {
  if (modifiers.length === 0) {
    postAll();
    return drained(hwnd);
  }
  const part = shareInput(hwnd);
  if (!part) {
    const message = `This window can't be told that ${modifiers.join("+")} is down. Use the real keyboard.`;
    throw new DeskError("unsupported", message, { delivered: "no" });
  }
  const codes = modifiers.flatMap((modifier) => MODIFIERS[modifier]);
  const mark = (down: boolean): void => {
    const state = Buffer.alloc(256);
    input.GetKeyboardState(state);
    for (const code of codes) state[code] = ((state[code] as number) & ~IS_DOWN) | (down ? IS_DOWN : 0);
    input.SetKeyboardState(state);
  };
  try {
    mark(true);
    postAll();
    await drained(hwnd);
  } finally {
    mark(false);
    part();
  }
}

function keyFlags(modifiers: Modifier[]): number {
  return (modifiers.includes("Shift") ? C.MK_SHIFT : 0) | (modifiers.includes("Control") ? C.MK_CONTROL : 0);
}

async function press(hwnd: number, { key, modifiers: asked, only }: Keystroke): Promise<void> {
  const found = findKey(key, layoutOf(hwnd), asked);
  if (!found) {
    if ([...key].length === 1 && asked.every((each) => each === "Shift")) {
      return only === "up" ? undefined : type(hwnd, asked.length > 0 ? key.toUpperCase() : key);
    }
    const message = `The window's keyboard layout has no key for ${quote(key)}. Use the menu instead.`;
    throw new DeskError("unsupported", message, { delivered: "no" });
  }
  const itself = modifierOf(key);
  const modifiers = [...new Set([...asked, ...found.needs])];
  const code = itself ? MODIFIERS[itself][0] : found.event.wVk;
  const alt = (modifiers.includes("Alt") || itself === "Alt") && !modifiers.includes("Control");
  const system = alt || code === C.VK_F10;
  const extended = found.event.dwFlags & C.KEYEVENTF_EXTENDEDKEY ? C.KF_EXTENDED : 0;
  const data = (found.event.wScan & 0xff) | extended | (alt ? C.KF_ALTDOWN : 0);
  // The window's own loop makes the character of it.
  await withModifiers(hwnd, modifiers, () => {
    if (only !== "up") post(hwnd, system ? C.WM_SYSKEYDOWN : C.WM_KEYDOWN, code, words(1, data));
    if (only !== "down") post(hwnd, system ? C.WM_SYSKEYUP : C.WM_KEYUP, code, words(1, data | C.KF_REPEAT | C.KF_UP));
  });
}

async function type(hwnd: number, text: string): Promise<void> {
  for (const part of text.match(/\r\n?|[\n\t]|[^\r\n\t]+/g) ?? []) {
    if (/^[\r\n\t]/.test(part)) await press(hwnd, { key: part === "\t" ? "Tab" : "Enter", modifiers: [] });
    else {
      for (const unit of part.split("")) post(hwnd, C.WM_CHAR, unit.charCodeAt(0), 1);
      await drained(hwnd);
    }
  }
}

export const background: Background = {
  toolkit: async (window) => toolkitOf(toHwnd(window)),
  async attend(window, on, signal) {
    const top = toHwnd(window);
    if (!on || topLevelOf(focusNear(top)) === topLevelOf(top)) return;
    await reach({ window, control: window }, undefined, signal);
    // It then gives the focus to the control that last had it. Without this, a control that is clicked takes the foreground.
    await inTime(giveFocus(top, "SetActiveWindow"), () => unresponsive(top), signal, ATTEND_MS);
    await drained(top);
  },
  async button(to, { at, modifiers, button, count }, signal) {
    const hwnd = await reach(to, at, signal);
    const { x, y } = inClient(hwnd, at);
    const { flag, down, up, again } = BUTTONS[button];
    const keys = keyFlags(modifiers);
    const doubles = user32.GetClassLongW(hwnd, W.GCL_STYLE) & W.CS_DBLCLKS;
    // In one go: between a press and its release, the real pointer's place would cancel the click.
    await withModifiers(hwnd, modifiers, () => {
      post(hwnd, C.WM_MOUSEMOVE, keys, words(x, y));
      for (let click = 0; click < count; click++) {
        post(hwnd, doubles && click % 2 ? again : down, keys | flag, words(x, y));
        post(hwnd, up, keys, words(x, y));
      }
    });
  },
  async wheel(to, { at, modifiers, direction }, signal) {
    const hwnd = await reach(to, at, signal);
    const message = direction === "up" || direction === "down" ? C.WM_MOUSEWHEEL : C.WM_MOUSEHWHEEL;
    const delta = direction === "up" || direction === "right" ? C.WHEEL_DELTA : -C.WHEEL_DELTA;
    // Unlike the buttons' messages, these carry a point of the screen.
    await withModifiers(hwnd, modifiers, () =>
      post(hwnd, message, words(keyFlags(modifiers), delta), words(at.x, at.y)),
    );
  },
  key: async (to, stroke, signal) => press(await reach(to, undefined, signal), stroke),
  async text(to, text, signal) {
    requireTypable(text);
    await type(await reach(to, undefined, signal), text);
  },
  async paste(window, signal) {
    const hwnd = await reach({ window, control: window }, undefined, signal);
    post(hwnd, W.WM_SYSCOMMAND, ID_CONSOLE_PASTE, 0);
    await drained(hwnd);
  },
};
