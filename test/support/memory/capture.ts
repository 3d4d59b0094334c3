/** The capture port of a desktop in memory. A widget is drawn as a rectangle of its colour, and text is not drawn. */
import { intersect } from "../../../streams/geometry.js";
import type { Rect } from "../../../streams/model.js";
import type { Bitmap, Capture } from "../../../streams/ports.js";
import type { Desktop } from "./desktop.js";
import type { Window } from "./window.js";

const WALLPAPER = 0x405060;
const WINDOW = 0xf0f0f0;

/** Later windows lie over earlier ones. */
function paint(rect: Rect, windows: Window[]): Bitmap {
  const data = Buffer.alloc(rect.width * rect.height * 3);
  const fill = (area: Rect, colour: number) => {
    const part = intersect(area, rect);
    if (!part) return;
    const pixel = Buffer.from([colour >> 16, colour >> 8, colour]);
    for (let y = part.y; y < part.y + part.height; y++) {
      const start = ((y - rect.y) * rect.width + part.x - rect.x) * 3;
      data.fill(pixel, start, start + part.width * 3);
    }
  };
  fill(rect, WALLPAPER);
  for (const window of windows) {
    fill(window.rect, WINDOW);
    for (const widget of window.root.children) {
      if (widget.colour !== undefined && !widget.hidden) fill(window.onScreen(widget), widget.colour);
    }
  }
  return { rect: { ...rect }, data };
}

export const captureOf = (desktop: Desktop): Capture => ({
  screen: async (rect) => paint(rect, desktop.shown.toReversed()),
  window: async (id) => paint(desktop.window(id).rect, [desktop.window(id)]),
});
