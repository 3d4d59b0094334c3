/** List boxes and combo boxes take the same requests under other numbers. */
import { DeskError } from "../../../streams/errors.js";
import { C } from "../classic/declarations.js";
import type { Control } from "../classic/item.js";
import { type ControlKind, kindOf } from "../classic/kinds.js";
import { M } from "./declarations.js";

const LIST = {
  count: C.LB_GETCOUNT,
  current: C.LB_GETCURSEL,
  measure: C.LB_GETTEXTLEN,
  text: C.LB_GETTEXT,
  find: M.LB_FINDSTRING,
  findExact: M.LB_FINDSTRINGEXACT,
  add: M.LB_ADDSTRING,
  delete: M.LB_DELETESTRING,
  drawn: C.LBS_OWNERDRAWFIXED | C.LBS_OWNERDRAWVARIABLE,
  strings: C.LBS_HASSTRINGS,
};
type Messages = Record<keyof typeof LIST, number>;

const COMBO: Messages = {
  count: C.CB_GETCOUNT,
  current: C.CB_GETCURSEL,
  measure: C.CB_GETLBTEXTLEN,
  text: C.CB_GETLBTEXT,
  find: M.CB_FINDSTRING,
  findExact: M.CB_FINDSTRINGEXACT,
  add: M.CB_ADDSTRING,
  delete: M.CB_DELETESTRING,
  drawn: C.CBS_OWNERDRAWFIXED | C.CBS_OWNERDRAWVARIABLE,
  strings: C.CBS_HASSTRINGS,
};

/** To another class the same number may be a quite different message. */
export function requireKind({ hwnd }: Control, what: string, ...kinds: ControlKind[]): ControlKind {
  const kind = kindOf(hwnd);
  if (kind && kinds.includes(kind)) return kind;
  throw new DeskError("unsupported", `This control is not ${what}. Pick another, or use the mouse and keys.`, {
    delivered: "no",
  });
}

/** An owner-drawn box without strings holds the program's own pointers, and would take our text for one. */
export function boxOf(control: Control, needsText: boolean): Messages {
  const box = requireKind(control, "a list box or combo box", "list", "combo") === "list" ? LIST : COMBO;
  if (!needsText || !(control.style & box.drawn) || control.style & box.strings) return box;
  throw new DeskError("unsupported", "This list draws its items itself, and has no text. Go by their numbers.", {
    delivered: "no",
  });
}
