/**
 * Wine reports each of our pointer's moves once more, without our mark. On a busy machine that report comes late, and
 * takes the pointer back to where it was some steps before. The person's own moves lead to other places.
 */
import type { Point } from "../../../streams/model.js";

/** A place is remembered this long, and so many places at most. */
const ECHO_MS = 2000;
const MAX_PLACES = 512;

export class Echoes {
  /** The sum of all moves so far. */
  private place: Point = { x: 0, y: 0 };
  private ours: (Point & { at: number })[] = [];

  /** Takes each report of the mouse, and says whether it leaves the pointer where one of ours has just had it. */
  isOnOurWay(by: Point, isMarked: boolean, now: number): boolean {
    const { x, y } = this.place;
    this.place = { x: x + by.x, y: y + by.y };
    if (isMarked) this.ours.push({ ...this.place, at: now });
    this.ours = this.ours.filter(({ at }) => now - at < ECHO_MS).slice(-MAX_PLACES);
    return this.ours.some((each) => each.x === this.place.x && each.y === this.place.y);
  }
}
