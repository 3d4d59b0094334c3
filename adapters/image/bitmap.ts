/** Work on raw pixels. None of it loads sharp. */
import { intersect } from "../../streams/geometry.js";
import type { Rect } from "../../streams/model.js";
import type { Bitmap } from "../../streams/ports.js";

/** Turns pixels as X11 and GDI hold them, 0x??RRGGBB, into a bitmap's bytes, in place. */
export function pack(pixels: Uint32Array): Uint8Array {
  const data = new Uint8Array(pixels.buffer, pixels.byteOffset, pixels.length * 3);
  const target = new DataView(data.buffer, data.byteOffset, data.length);
  const whole = pixels.length - (pixels.length % 4);
  const rest = [...pixels.subarray(whole)].flatMap((pixel) => [pixel >> 16, pixel >> 8, pixel]);
  // Four pixels fill three words.
  for (let at = 0, to = 0; at < whole; at += 4, to += 12) {
    const second = pixels[at + 1] as number;
    const third = pixels[at + 2] as number;
    target.setInt32(to, ((pixels[at] as number) << 8) | ((second >> 16) & 0xff));
    target.setInt32(to + 4, (second << 16) | ((third >> 8) & 0xffff));
    target.setInt32(to + 8, (third << 24) | ((pixels[at + 3] as number) & 0xffffff));
  }
  data.set(rest, whole * 3);
  return data;
}

/** The bytes of one row of `part`, which lies within the picture. */
function rowOf({ rect, data }: Bitmap, part: Rect, y: number): Uint8Array {
  const start = ((y - rect.y) * rect.width + part.x - rect.x) * 3;
  return data.subarray(start, start + part.width * 3);
}

/** A part of the picture, which it uses up: where the part fits, it is made in place. What lies outside is black. */
export function crop(bitmap: Bitmap, area: Rect): Bitmap {
  const part = intersect(bitmap.rect, area) ?? { ...area, height: 0 };
  const bytes = area.width * area.height * 3;
  const data = part.width * part.height * 3 === bytes ? bitmap.data.subarray(0, bytes) : new Uint8Array(bytes);
  const cropped = { rect: area, data };
  for (let y = part.y; y < part.y + part.height; y++) rowOf(cropped, part, y).set(rowOf(bitmap, part, y));
  return cropped;
}

/** Draws one picture over another, in place, as far as they overlap within `area`. */
export function paste(bitmap: Bitmap, top: Bitmap, area: Rect = top.rect): void {
  const common = intersect(bitmap.rect, top.rect);
  const part = common && intersect(common, area);
  if (!part) return;
  for (let y = part.y; y < part.y + part.height; y++) rowOf(bitmap, part, y).set(rowOf(top, part, y));
}

/** Paints a part of the screen black, in place. */
export function blank(bitmap: Bitmap, area: Rect): void {
  const part = intersect(bitmap.rect, area);
  if (!part) return;
  for (let y = part.y; y < part.y + part.height; y++) rowOf(bitmap, part, y).fill(0);
}

/** Of a part of the screen, as far as the picture shows it. */
export function isOneColour(bitmap: Bitmap, area: Rect): boolean {
  const part = intersect(bitmap.rect, area);
  if (!part) return true;
  const plain = Buffer.alloc(part.width * 3, rowOf(bitmap, part, part.y).subarray(0, 3));
  for (let y = part.y; y < part.y + part.height; y++) if (!plain.equals(rowOf(bitmap, part, y))) return false;
  return true;
}

export function isBlack({ data }: Bitmap): boolean {
  // Each byte equals the next. A loop would take tens of times as long.
  return !data[0] && Buffer.compare(data.subarray(1), data.subarray(0, -1)) === 0;
}

export interface Comparison {
  /** Pixels in which some channel differs by more than the tolerance. */
  count: number;
  /** Around them, where `after` lies. */
  bounds: Rect | null;
}

/** Pictures of unequal size differ everywhere. */
export function compare(before: Bitmap, after: Bitmap, tolerance = 0): Comparison {
  const { x, y, width, height } = after.rect;
  if (before.rect.width !== width || before.rect.height !== height)
    return { count: width * height, bounds: after.rect };
  const [old, now] = [before.data, after.data];
  const differs = (at: number): boolean => Math.abs((old[at] as number) - (now[at] as number)) > tolerance;
  let [count, left, top, right, bottom] = [0, width, height, 0, 0];
  for (let row = 0; row < height; row++) {
    const [start, end] = [row * width * 3, (row + 1) * width * 3];
    if (Buffer.compare(old.subarray(start, end), now.subarray(start, end)) === 0) continue;
    for (let column = 0, at = start; column < width; column++, at += 3) {
      if (!differs(at) && !differs(at + 1) && !differs(at + 2)) continue;
      count++;
      left = Math.min(left, column);
      right = Math.max(right, column + 1);
      top = Math.min(top, row);
      bottom = row + 1;
    }
  }
  return { count, bounds: count > 0 ? { x: x + left, y: y + top, width: right - left, height: bottom - top } : null };
}
