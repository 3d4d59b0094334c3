import type { Observable } from "rxjs";
import type { Point } from "../model.js";
import type { Button, Key, Modifier } from "./input.js";

/** A label shows this many lines of this many characters at most. */
export const LABEL_LINES = 10;
export const LABEL_CHARS = 120;

export interface Label {
  /** Drawn in white. X11 draws Latin-1 only. */
  text: string;
  /** The colour of the background, as 0xRRGGBB. */
  colour: number;
  /** Its top left corner. Without it: the top right of the primary monitor. */
  at?: Point;
  /** It is for the person alone: a picture shows what lies under it. */
  unpictured?: true;
}

/** Labels above all windows. They take no focus and no click, are never listed, and cost nothing while none is shown. */
export interface Overlay {
  /** Replaces the label of that name. Names come from the code, never from input. */
  show(name: string, label: Label, signal: AbortSignal): Promise<void>;
  hide(name: string, signal: AbortSignal): Promise<void>;
}

/** The application's name in our own notifications. */
export const NOTIFYING_APP = "deskwatch";
/** A notification is cut to what Windows takes. */
export const NOTICE_CHARS = { title: 63, body: 255 };

export interface Notifier {
  /** Shows a notification of the desktop's own kind, as plain text. `unsupported` where the desktop has none. */
  notify(notice: { title: string; body: string }, signal: AbortSignal): Promise<void>;
}

/** What the person does. No key but Escape can be told from another. */
export type Sign = "key" | "pointer" | "escape" | "locked" | "unlocked";

/** One thing that the person does. `ready` comes first, or `deaf` with a sentence if nothing can be heard. */
export type PersonInput =
  /** `unseen` says what of their input can't be heard, as a clause. */
  | { kind: "ready"; unseen?: string }
  | { kind: "deaf"; why: string }
  | { kind: "button"; button: Button; down: boolean; at: Point; modifiers: Modifier[] }
  | { kind: "wheel" }
  /** A key has gone down, and writes `text`. A modifier does not repeat. `key` is empty for one that we can't name. */
  | { kind: "key"; key: Key; text?: string; modifiers: Modifier[] };

/** The person at this desktop. Our own input never counts, and theirs is neither held up nor swallowed. */
export interface Presence {
  /** Listens, without polling, while subscribed. Its first subscriber starts with `locked` or `unlocked`. Bursts are thinned. */
  readonly signs$: Observable<Sign>;
  /** Their keys and buttons, while subscribed: only for a question to them, or a recording that they have agreed to. */
  readonly inputs$: Observable<PersonInput>;
  /** Milliseconds since they last typed or moved the mouse. Null if our own input has hidden that while none listened. */
  idleMs(signal: AbortSignal): Promise<number | null>;
}
