/** Which child window a click would reach. */
import { contains } from "../../../streams/geometry.js";
import type { Point } from "../../../streams/model.js";
import { words } from "../../win32/hwnd.js";
import { childrenOf, parentOf, rectOf, user32 } from "../hwnd.js";
import type { Turn } from "../lane.js";
import { send } from "../messages.js";
import { C } from "./declarations.js";

/** Labels, group boxes and the inside of a tab control let a click through, and say so when they are asked. */
async function takesClick(turn: Turn, hwnd: number, point: Point): Promise<boolean> {
  const rect = user32.IsWindowVisible(hwnd) && user32.IsWindowEnabled(hwnd) ? rectOf(hwnd) : null;
  if (!rect || !contains(rect, point)) return false;
  return ((await send(turn, hwnd, C.WM_NCHITTEST, 0, words(point.x, point.y))) | 0) !== C.HTTRANSPARENT;
}

/** The window that lies over `line` at the point, or 0. `line` is a control and its ancestors, without the top one. */
export async function windowOver(turn: Turn, line: number[], point: Point): Promise<number> {
  for (const hwnd of line.toReversed()) {
    const siblings = childrenOf(parentOf(hwnd));
    for (const above of siblings.slice(0, Math.max(0, siblings.indexOf(hwnd)))) {
      if (await takesClick(turn, above, point)) return above;
    }
  }
  return 0;
}
