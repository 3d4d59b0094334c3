/** Small vocabularies of the ports. */

/** CSS's names, and `up` for the arrow that it lacks. */
export type CursorShape =
  | "default"
  | "text"
  | "wait"
  | "progress"
  | "crosshair"
  | "help"
  | "pointer"
  | "move"
  | "not-allowed"
  | "up"
  | `${"ns" | "ew" | "nesw" | "nwse"}-resize`;

export const PRIORITIES = ["low", "below_normal", "normal", "above_normal", "high", "highest"] as const;
export type Priority = (typeof PRIORITIES)[number];

export interface Shutdown {
  how: "logoff" | "halt" | "poweroff" | "reboot" | "suspend" | "hibernate";
  /** Which programs are ended without being asked. */
  force: "none" | "hung" | "all";
}

/** In UTF-16 units of a field's text. Without a selection, both ends are at the caret. */
export interface Selection {
  start: number;
  end: number;
}
