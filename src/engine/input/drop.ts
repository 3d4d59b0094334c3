/** Where to let go of a dragged item so that it takes another's place in their list. */

import { centre } from "../../../streams/geometry.js";
import type { Point, Role } from "../../../streams/model.js";
import type { DesktopCall } from "../call/call.js";
import { areaInView, type Spot } from "./aim.js";
import { landingIn } from "./landing.js";

const SORTED: ReadonlySet<Role> = new Set(["listitem", "row", "tab"]);
/** A list makes way once the pointer has passed an item's middle. This is how far past, as a part of the item's size. */
const PAST_MIDDLE = 0.3;

/** `middle` is the goal's own point, which stays where the two are no items of one list, or the other point is covered. */
export async function dropPoint(call: DesktopCall, start: Spot, goal: Spot, middle: Point): Promise<Point> {
  if (!start.found || !goal.found || start.found.mirror !== goal.found.mirror) return middle;
  const { mirror, view } = goal.found;
  const ids = [start.found.view.id, view.id];
  const [own, other] = ids.map((id) => mirror.tree?.ancestors(id)[0]?.id);
  if (own !== other || start.found.view.role !== view.role || !SORTED.has(view.role)) return middle;
  const [from, to] = (await call.desktop.backend.accessibility.locate(mirror.window, ids, call.signal)).map(
    (each) => each?.rect,
  );
  const area = await areaInView(call, goal.found);
  if (!from || !to || !area) return middle;
  const past = (axis: "x" | "y", size: "width" | "height"): number => {
    const distance = to[axis] - from[axis];
    if (Math.abs(distance) < to[size] / 4) return middle[axis];
    const wanted = centre(to)[axis] + Math.round(Math.sign(distance) * to[size] * PAST_MIDDLE);
    return Math.max(area[axis], Math.min(area[axis] + area[size] - 1, wanted));
  };
  const point = { x: past("x", "width"), y: past("y", "height") };
  const landing = await landingIn(call, goal.found, area, point);
  return "point" in landing && landing.point === point ? point : middle;
}
