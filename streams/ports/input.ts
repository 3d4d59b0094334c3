import type { Point } from "../model.js";
import type { CursorShape } from "../system.js";

/** `left` is the primary button, also where the person has swapped them. */
export type Button = "left" | "middle" | "right";
export type Direction = "up" | "down" | "left" | "right";
export type Modifier = "Control" | "Alt" | "Shift" | "Meta";

export const NAMED_KEYS = [
  "Control",
  "Alt",
  "Shift",
  "Meta",
  "Enter",
  "Tab",
  "Escape",
  "Space",
  "Backspace",
  "Delete",
  "Insert",
  "Home",
  "End",
  "PageUp",
  "PageDown",
  "Left",
  "Right",
  "Up",
  "Down",
  "CapsLock",
  "NumLock",
  "ScrollLock",
  "PrintScreen",
  "Pause",
  "ContextMenu",
  "F1",
  "F2",
  "F3",
  "F4",
  "F5",
  "F6",
  "F7",
  "F8",
  "F9",
  "F10",
  "F11",
  "F12",
  "F13",
  "F14",
  "F15",
  "F16",
  "F17",
  "F18",
  "F19",
  "F20",
  "F21",
  "F22",
  "F23",
  "F24",
] as const;
export type NamedKey = (typeof NAMED_KEYS)[number];

/** A named key, a RareKey, or one character (letters in lower case): the key that gives it, with Shift if the layout needs that. */
export type Key = NamedKey | (string & {});

export type LockKey = "CapsLock" | "NumLock" | "ScrollLock";

export interface InputState {
  pointer: Point;
  /** Down now, whoever holds them. Lock keys don't count. */
  buttons: Button[];
  modifiers: Modifier[];
  /** Some program gets all keys, whichever window is active. Only X11 allows that. */
  keyboardGrabbed?: true;
}

/** Real input. Each method resolves once the OS has taken it. */
export interface Input {
  /**
   * Rejects as `blocked`, with the cause, in a locked or disconnected session and on the secure desktop, and for a
   * `window` of an elevated program. While such a window is in front, the methods that send reject in the same way.
   */
  state(window: string | null, signal: AbortSignal): Promise<InputState>;
  /** Null for a hidden pointer, or a shape of the application's own. */
  cursor(signal: AbortSignal): Promise<CursorShape | null>;
  /** Without those that have no state here. */
  locks(signal: AbortSignal): Promise<Partial<Record<LockKey, boolean>>>;
  move(to: Point, signal: AbortSignal): Promise<void>;
  /** Releasing what is not down is harmless, here and in `key`. */
  button(button: Button, down: boolean, signal: AbortSignal): Promise<void>;
  /** Turns the wheel by one notch, where the pointer is. */
  wheel(direction: Direction, signal: AbortSignal): Promise<void>;
  key(key: Key, down: boolean, signal: AbortSignal): Promise<void>;
  /** Down and up in one go. Between two calls, a stall of ours would make the key repeat. */
  tap(key: Key, signal: AbortSignal): Promise<void>;
  /**
   * Types a chunk (at most 200 characters; `\n` is Enter, `\t` is Tab) into the focused `window`, exactly, whatever
   * the layout and lock keys. It leaves both as they were and no key down, also when aborted.
   */
  text(text: string, window: string, signal: AbortSignal): Promise<void>;
  /** False where `text` may refuse it, since the layout lacks a character. Only the backend `wayland` has it. */
  hasKeysFor?(text: string, signal: AbortSignal): Promise<boolean>;
}
