/** The port for input that is addressed to a window. It follows the conventions of ports.ts. */
import type { Point } from "../model.js";
import type { Button, Direction, Key, Modifier } from "./input.js";

/** What a window is made with, as far as that decides which messages it takes. `x11` and `win32` are all others. */
export type Toolkit =
  | ("gtk3" | "gtk4" | "qt" | "chromium" | "gecko" | "xterm" | "x11")
  | ("win32-chromium" | "win32-gecko" | "win32-gtk" | "win32-tk" | "java" | "libreoffice")
  | ("wpf" | "xaml" | "notepad" | "console" | "win32");

export interface Recipient {
  window: string;
  /** One of its child windows. Without it: the child under the point, or for keys the one with the window's focus. */
  control?: string;
}

/** Points are pixels of the screen. */
export interface Pointing {
  at: Point;
  modifiers: Modifier[];
}

export interface Keystroke {
  key: Key;
  modifiers: Modifier[];
  /** Only this half of the keystroke is sent. */
  only?: "down" | "up";
}

/**
 * Input as messages to a window, which may be covered. The pointer stays put, though the application may answer by
 * taking the foreground. Each method asks first whether the application responds, and resolves once that has had time
 * to take the messages. Whether it obeyed them, only its state tells.
 */
export interface Background {
  toolkit(window: string, signal: AbortSignal): Promise<Toolkit>;
  /**
   * Tells the application that its window has got the focus, or lost it again, though it has not. It then knows where
   * keys go, and doesn't ask for the foreground at a click. A window that does have the focus is told nothing.
   */
  attend(window: string, on: boolean, signal: AbortSignal): Promise<void>;
  /** `count` presses and releases. Every second is a double click, for a window that tells those apart. */
  button(to: Recipient, click: Pointing & { button: Button; count: number }, signal: AbortSignal): Promise<void>;
  /** Turns the wheel by one notch. */
  wheel(to: Recipient, turn: Pointing & { direction: Direction }, signal: AbortSignal): Promise<void>;
  key(to: Recipient, stroke: Keystroke, signal: AbortSignal): Promise<void>;
  /** Types one chunk of text, as `Input.text` does. */
  text(to: Recipient, text: string, signal: AbortSignal): Promise<void>;
  /** Gives the window its own command to paste. Only the toolkit `console` has one. */
  paste?(window: string, signal: AbortSignal): Promise<void>;
}
