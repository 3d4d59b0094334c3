import type { Rect } from "../model.js";

/** Rows from the top, three bytes a pixel: red, green and blue. */
export interface Bitmap {
  /** Where it lay on the screen; also its size. */
  rect: Rect;
  data: Uint8Array;
}

export interface Capture {
  /** What the screen shows in `rect`, which lies within the monitors' bounding box. */
  screen(rect: Rect, signal: AbortSignal): Promise<Bitmap>;
  /** The window's own pixels, never what lies over it. Where they can't be had: `covered` or `unsupported`. */
  window(id: string, signal: AbortSignal): Promise<Bitmap>;
}
