/** Finds a part of a control that tells only what lies at a point, and not where the part is. */
import type { Point } from "../../../streams/model.js";
import type { Edges } from "../../win32/hwnd.js";
import { stretchOf } from "../../win32/monitors.js";
import { clientOf } from "../hwnd.js";

/** A part that so many points miss is not found. */
const MAX_PROBES = 3000;

/** The client area in the control's own pixels. */
export function insideOf(hwnd: number): Edges {
  const { width = 0, height = 0 } = clientOf(hwnd) ?? {};
  const stretch = stretchOf(hwnd);
  return { left: 0, top: 0, right: Math.round(width / stretch), bottom: Math.round(height / stretch) };
}

/** Tries points `step` apart, row by row. Gives the first run of those that `isOn` accepts, one pixel high. */
export async function findRun(
  area: Edges,
  step: number,
  isOn: (point: Point) => Promise<boolean>,
): Promise<Edges | undefined> {
  let probes = 0;
  for (let y = area.top; y < area.bottom && probes < MAX_PROBES; y += step) {
    let run: Edges | undefined;
    for (let x = area.left; x < area.right; x += step, probes++) {
      if (await isOn({ x, y })) run = { left: run?.left ?? x, top: y, right: x + 1, bottom: y + 1 };
      else if (run) break;
    }
    if (run) return run;
  }
  return undefined;
}
