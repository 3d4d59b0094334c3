/** Where to let go of a dragged item so that it takes another's place in their list. */

import type { Point, Role } from "../../../streams/model.js";
import type { DesktopCall } from "../call/call.js";
import type { Spot } from "./aim.js";

const SORTED: ReadonlySet<Role> = new Set(["listitem", "row", "tab"]);
/** A list makes way once the pointer has passed an item's middle. This is how far past, as a part of the item's size. */
const PAST_MIDDLE = 0.3;

/** `middle` is the goal's own point, which stays where the two are no items of one list. */
export async function dropPoint(
  { desktop, signal }: DesktopCall,
  start: Spot,
  goal: Spot,
  middle: Point,
): Promise<Point> {
  if (!start.found || !goal.found || start.found.mirror !== goal.found.mirror) return middle;
  const { mirror, view } = goal.found;
  const ids = [start.found.view.id, view.id];
  const [own, other] = ids.map((id) => mirror.tree?.ancestors(id)[0]?.id);
  if (own !== other || start.found.view.role !== view.role || !SORTED.has(view.role)) return middle;
  const [from, to] = (await desktop.backend.accessibility.locate(mirror.window, ids, signal)).map((each) => each?.rect);
  if (!from || !to) return middle;
  const past = (distance: number, size: number): number =>
    Math.abs(distance) < size / 4 ? 0 : Math.round(Math.sign(distance) * size * PAST_MIDDLE);
  return { x: middle.x + past(to.x - from.x, to.width), y: middle.y + past(to.y - from.y, to.height) };
}
