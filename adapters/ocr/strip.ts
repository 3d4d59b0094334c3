/** One line of a screen, redrawn as Tesseract reads best: dark on white, at the size of print. */
import sharp from "sharp";
import { intersect } from "../../streams/geometry.js";
import type { Rect } from "../../streams/model.js";
import type { Bitmap } from "../../streams/ports.js";
import { contrast } from "./segment.js";

const LINE_PX = 32;
const MARGIN_PX = 12;
const FAINT = 16;
/** Tesseract refuses wider images. */
const MAX_WIDTH_PX = 30_000;

export interface Strip {
  /** The box is in the picture's own pixels. */
  box: Rect;
  /** A byte a pixel, 255 for the background. The same text gives the same bytes wherever it stands. */
  grey: Uint8Array;
}

/** Letters don't reach the strip's rim, so what runs right across it is a border, a caret or an underline. */
function eraseRules(ink: Int32Array, { width, height }: Rect): void {
  const erase = (start: number, step: number, count: number, gaps: number): void => {
    const along = Array.from({ length: count }, (_, n) => start + n * step);
    if (along.filter((at) => (ink[at] as number) < FAINT).length <= gaps) for (const at of along) ink[at] = 0;
  };
  if (width > 2.5 * height) for (let y = 0; y < height; y++) erase(y * width, 1, width, 4 + width / 20);
  for (let x = 0; x < width; x++) erase(x, width, height, 0);
}

export function cutStrip({ rect, data }: Bitmap, line: Rect): Strip {
  const padded = { x: line.x - 1, y: line.y, width: line.width + 3, height: line.height + 1 };
  const box = intersect(padded, { ...rect, x: 0, y: 0 }) as Rect;
  const offsets = Int32Array.from(
    { length: box.width * box.height },
    (_, at) => ((box.y + Math.floor(at / box.width)) * rect.width + box.x + (at % box.width)) * 3,
  );
  // The background is the commonest colour around the text: inside, bold letters may outweigh it.
  const votes = new Map<number, number>();
  let [background, most] = [0, 0];
  for (const [at, offset] of offsets.entries()) {
    if (at >= box.width && at < offsets.length - box.width && (at + 1) % box.width > 1) continue;
    const colour = [0, 1, 2].reduce((sum, channel) => sum * 16 + ((data[offset + channel] as number) >> 4), 0);
    const count = (votes.get(colour) ?? 0) + 1;
    votes.set(colour, count);
    if (count > most) [background, most] = [offset, count];
  }
  const ink = offsets.map((offset) => contrast(data, offset, data, background));
  eraseRules(ink, box);
  const strongest = ink.reduce((a, b) => Math.max(a, b), 1);
  return { box, grey: Uint8Array.from(ink, (each) => 255 - Math.round((each * 255) / strongest)) };
}

export interface Print {
  png: Buffer;
  /** A column of the print, as one of the picture. */
  toColumn(x: number): number;
}

export async function print({ box, grey }: Strip): Promise<Print> {
  const scale = Math.min(LINE_PX / box.height, MAX_WIDTH_PX / box.width, 4);
  const png = await sharp(grey, { raw: { width: box.width, height: box.height, channels: 1 } })
    .resize(Math.ceil(box.width * scale), Math.ceil(box.height * scale), { fit: "fill", kernel: "cubic" })
    .extend({ top: MARGIN_PX, bottom: MARGIN_PX, left: MARGIN_PX, right: MARGIN_PX, background: "white" })
    .toColourspace("b-w")
    .png({ compressionLevel: 0 })
    .toBuffer();
  return { png, toColumn: (x) => Math.max(0, Math.min(box.width, Math.round((x - MARGIN_PX) / scale))) };
}
