/** Where the system can't leave a label out of a picture of the screen, the label steps aside for that moment. */
import { setTimeout as delay } from "node:timers/promises";
import { intersect } from "../streams/geometry.js";
import type { Rect } from "../streams/model.js";
import type { Bitmap } from "../streams/ports.js";
import { blank } from "./image/bitmap.js";

export interface Veiled {
  rect: Rect;
  colour: number;
}

export type Take = (area: Rect) => Promise<Bitmap>;

/** How long the applications under a label, and a compositor, get to draw what it hid. */
export const REDRAW_MS = 1500;
const LOOK_MS = 20;

/** Whether its background still fills much of its place. */
function lingers({ rect: whole, data }: Bitmap, { rect, colour }: Veiled): boolean {
  const part = intersect(rect, whole);
  if (!part) return false;
  const pixels = Buffer.from(data.buffer, data.byteOffset, data.length);
  let count = 0;
  for (let y = part.y - whole.y; y < part.y - whole.y + part.height; y++) {
    const start = y * whole.width + part.x - whole.x;
    for (let at = start; at < start + part.width; at++) if (pixels.readUIntBE(at * 3, 3) === colour) count++;
  }
  return count > (part.width * part.height) / 8;
}

/** For labels that have just been hidden. `drawn` waits for the applications under them, in a time of its own. */
export async function pictureOnceGone(
  labels: Veiled[],
  area: Rect,
  take: Take,
  drawn: Promise<unknown>,
): Promise<Bitmap> {
  const deadline = performance.now() + REDRAW_MS;
  await drawn;
  for (const label of labels) {
    const place = intersect(label.rect, area);
    while (place && lingers(await take(place), label) && performance.now() < deadline) await delay(LOOK_MS);
  }
  const bitmap = await take(area);
  // An application that hangs leaves the label's pixels where they were.
  for (const label of labels) if (lingers(bitmap, label)) blank(bitmap, label.rect);
  return bitmap;
}
