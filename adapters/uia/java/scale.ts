/** Between Java's pixels and the screen's. Older versions measure as if the screen were not scaled. */
import type { Point, Rect } from "../../../streams/model.js";

/** A version that gives the screen's pixels rounds them by up to this many. */
const ROUNDING = 3;

export interface Scale {
  toScreen(rect: Rect): Rect;
  toJava(point: Point): Point;
}

/** Takes the window's rectangle as Java tells it, and as Windows does. */
export function scaleOf(java: Rect | null | undefined, screen: Rect | null): Scale {
  if (!java || !screen || Math.abs(java.width - screen.width) <= ROUNDING) {
    return { toScreen: (rect) => rect, toJava: (point) => point };
  }
  const factor = screen.width / java.width;
  const move = ({ x, y }: Point, from: Point, to: Point, by: number): Point => ({
    x: Math.round(to.x + (x - from.x) * by),
    y: Math.round(to.y + (y - from.y) * by),
  });
  return {
    toScreen: (rect) => ({
      ...move(rect, java, screen, factor),
      width: Math.round(rect.width * factor),
      height: Math.round(rect.height * factor),
    }),
    toJava: (point) => move(point, screen, java, 1 / factor),
  };
}
