import type { Rect } from "../../streams/model.js";
import { pack } from "../image/bitmap.js";

export type Size = Pick<Rect, "width" | "height">;

/** As GDI draws them: rows from the top, each pixel 0x??RRGGBB. */
export interface Pixels extends Size {
  values: Uint32Array;
}

/** Whether all is black, leaving out a part of that size at the top left. */
export function isBlank({ values, width, height }: Pixels, except: Size = { width: 0, height: 0 }): boolean {
  for (let y = 0; y < height; y++) {
    const row = values.subarray(y * width + (y < except.height ? except.width : 0), (y + 1) * width);
    if (row.some((value) => value & 0xffffff)) return false;
  }
  return true;
}

/** The bytes of a Bitmap: `part` of the picture, after stretching that by `stretch`. */
export function toRgb({ values, width, height }: Pixels, part: Rect, stretch = 1): Uint8Array {
  const source = (at: number, size: number): number =>
    Math.max(0, Math.min(size - 1, Math.floor((at + 0.5) / stretch)));
  const columns = Int32Array.from({ length: part.width }, (_, x) => source(part.x + x, width));
  const result = new Uint32Array(part.width * part.height);
  for (let y = 0, to = 0; y < part.height; y++) {
    const row = source(part.y + y, height) * width;
    for (let x = 0; x < part.width; x++) result[to++] = values[row + (columns[x] as number)] as number;
  }
  return pack(result);
}

/** Room for a window of `size` that Windows stretches by `stretch`, at either of its two sizes. */
export function roomFor({ width, height }: Size, stretch: number): Size {
  return { width: Math.ceil(width / Math.min(1, stretch)), height: Math.ceil(height / Math.min(1, stretch)) };
}

/** A stretched window may be drawn at its own size or at that on the screen. Gives the stretch that is left to apply. */
export function stretchLeft(pixels: Pixels, { width, height }: Size, stretch: number): number {
  const smaller = {
    width: Math.ceil(width / Math.max(1, stretch)) + 1,
    height: Math.ceil(height / Math.max(1, stretch)) + 1,
  };
  return isBlank(pixels, smaller) === stretch > 1 ? stretch : 1;
}
