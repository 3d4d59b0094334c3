/** The port for controls that are windows of their own, as on Windows. It follows the conventions of ports.ts. */
import type { Rect } from "../model.js";

/** A control's text is read up to this many UTF-16 units, so one of this length may have been cut. */
export const CONTROL_TEXT_CHARS = 65_536;

export interface ControlInfo {
  /** Its handle, in decimal. */
  id: string;
  /** The number that its dialog knows it by. */
  number: number;
  className: string;
  /** The rectangle is in screen pixels. */
  rect: Rect;
  visible: boolean;
  enabled: boolean;
  focused: boolean;
  /** It is there if it was asked for, and never for a password field. */
  text?: string;
  /** If asked for: what the programmer called it, where its toolkit tells. */
  name?: string;
}

export interface Details {
  /** `captions` are what the system keeps, without asking the application: labels, but not what fields hold. */
  texts?: "all" | "captions";
  names?: boolean;
  /** The places of all. Else `rect` may be empty. */
  rects?: boolean;
}

/** Items, lines, columns and tabs count from 0, and -1 is none. */
export type Question =
  | { kind: "text" | "checked" | "count" | "choice" | "lines" | "line" | "column" | "selection" | "tab" | "tabs" }
  /** The first item with this text, or that starts with it, in any letter case. */
  | { kind: "find"; text: string; exact: boolean }
  | { kind: "line_text"; index: number };

export type Alteration =
  | { kind: "set_text" | "insert_text" | "add_item"; text: string }
  | { kind: "select_item" | "delete_item" | "select_tab"; index: number }
  | { kind: "check" | "drop_down" | "show"; on: boolean }
  | { kind: "focus" }
  /** The rectangle is in screen pixels. */
  | { kind: "move"; rect: Rect }
  /** As a menu item or a toolbar button with this number would send it. */
  | { kind: "command"; number: number };

/** A control that is gone is `stale`, and one of the wrong kind `unsupported`. Asking a password field is `blocked`. */
export interface Controls {
  /** All below the window, hidden ones too, each before its children. */
  list(window: string, details: Details, signal: AbortSignal): Promise<ControlInfo[]>;
  ask(control: string, question: Question, signal: AbortSignal): Promise<string | number>;
  /** The application hears of it as if the person had done it. */
  alter(control: string, alteration: Alteration, signal: AbortSignal): Promise<void>;
}

export function asksForText({ kind }: Question): boolean {
  return !["checked", "tab", "tabs"].includes(kind);
}
