/** The colour of a thing on the screen, in the words that people use. */
import { contains } from "../../../streams/geometry.js";
import type { Point, Rect } from "../../../streams/model.js";
import type { Bitmap } from "../../../streams/ports.js";

/** Each name holds for the hues below its number of degrees. */
const HUES = [
  [15, "red"],
  [45, "orange"],
  [70, "yellow"],
  [165, "green"],
  [195, "cyan"],
  [262, "blue"],
  [320, "purple"],
  [352, "pink"],
  [361, "red"],
] as const;
/** A thing is felt at so many points across and down. */
const GRID = 9;
/** A colour that covers less of a thing than this is only its border. */
const MIN_SHARE = 0.12;
const MARGIN_PX = 2;

export function colourName(red: number, green: number, blue: number): string {
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  const [range, lightness] = [most - least, (most + least) / 510];
  if (range < 14) return lightness < 0.15 ? "black" : lightness > 0.92 ? "white" : "grey";
  const angle = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
  const hue = ((angle * 180) / Math.PI + 360) % 360;
  const [, name] = HUES.find(([end]) => hue < end) as (typeof HUES)[number];
  if (name === "purple" && hue > 285 && most > 200) return "magenta";
  if (lightness < 0.32 && (name === "orange" || name === "yellow")) return name === "orange" ? "brown" : "olive";
  return lightness > 0.75 && name !== "pink" ? `light ${name}` : lightness < 0.22 ? `dark ${name}` : name;
}

/** The commonest colour at those of the points that the picture shows, and its share of them. */
function commonest({ rect, data }: Bitmap, points: Point[], but?: string): [string, number] | undefined {
  const shares = new Map<string, number>();
  for (const { x, y } of points.filter((point) => contains(rect, point))) {
    const at = ((y - rect.y) * rect.width + x - rect.x) * 3;
    const name = colourName(...([...data.subarray(at, at + 3)] as [number, number, number]));
    if (name !== but) shares.set(name, (shares.get(name) ?? 0) + 1 / points.length);
  }
  return [...shares].sort((a, b) => b[1] - a[1])[0];
}

/** The colour that sets this area off from what lies around it. Without one, a swatch has that of its surroundings. */
export function colourOf(picture: Bitmap, { x, y, width, height }: Rect, isSwatch = false): string | undefined {
  const corners = [x - MARGIN_PX, x + width + MARGIN_PX].flatMap((left) =>
    [y - MARGIN_PX, y + height + MARGIN_PX].map((top) => ({ x: left, y: top })),
  );
  const inside = Array.from({ length: GRID * GRID }, (_, at) => ({
    x: x + Math.floor((((at % GRID) + 1) * width) / (GRID + 1)),
    y: y + Math.floor(((Math.floor(at / GRID) + 1) * height) / (GRID + 1)),
  }));
  const [name, share = 0] = commonest(picture, inside, commonest(picture, corners)?.[0]) ?? [];
  if (share >= MIN_SHARE) return name;
  return isSwatch ? commonest(picture, inside)?.[0] : undefined;
}
