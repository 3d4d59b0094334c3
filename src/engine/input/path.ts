import type { Point } from "../../../streams/model.js";

/** The pointer is moved about this often along a path. */
export const STEP_MS = 12;

const lerp = (a: Point, b: Point, t: number): Point => ({ x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t });
const rounded = ({ x, y }: Point): Point => ({ x: Math.round(x), y: Math.round(y) });
const distance = (a: Point, b: Point): number => Math.hypot(b.x - a.x, b.y - a.y);
const ease = (t: number): number => t * t * t * (10 - 15 * t + 6 * t * t);

/** From 0.16 s for a nudge to 0.62 s across a screen. */
export function naturalMs(from: Point, to: Point): number {
  return Math.round(160 + 460 * Math.min(1, Math.sqrt(distance(from, to) / 1600)));
}

/** As a hand moves: an eased Bézier curve with fading jitter to just past the goal, then back onto it exactly. */
export function naturalPath(from: Point, to: Point, random: () => number): Point[] {
  const length = distance(from, to);
  if (length === 0) return [to];
  const along = { x: (to.x - from.x) / length, y: (to.y - from.y) / length };
  const aside = (point: Point, by: number): Point => ({ x: point.x - along.y * by, y: point.y + along.x * by });
  const spread = (size: number): number => (random() * 2 - 1) * size;
  const past = lerp(from, to, 1 + Math.min(8, 1 + length * 0.02) / length);
  const bow = Math.sign(spread(1)) * Math.min(90, length * (0.05 + random() * 0.1));
  const pull = [aside(lerp(from, past, 0.3), bow), aside(lerp(from, past, 0.7), bow * 0.6)] as const;

  const steps = Math.round(naturalMs(from, to) / STEP_MS);
  const back = Math.max(2, Math.round(steps * 0.15));
  const out = Array.from({ length: steps - back }, (_, step) => {
    const t = ease((step + 1) / (steps - back));
    const [a, b, c] = [lerp(from, pull[0], t), lerp(pull[0], pull[1], t), lerp(pull[1], past, t)];
    return aside(lerp(lerp(a, b, t), lerp(b, c, t), t), spread(1.5 * (1 - t)));
  });
  const home = Array.from({ length: back }, (_, step) => lerp(past, to, ease((step + 1) / back)));
  return [...out, ...home].map(rounded);
}

/** The moves from each of the points to the next, at an even speed. The first is where the pointer is. */
export function straightLegs(points: readonly Point[], ms: number): Point[][] {
  const legs = points.slice(1).map((to, at) => ({ from: points[at] as Point, to }));
  const total = legs.reduce((sum, { from, to }) => sum + distance(from, to), 0) || 1;
  return legs.map(({ from, to }) => {
    // Several moves even for a short leg: toolkits start a drag only after motion.
    const steps = Math.max(legs.length > 1 ? 1 : 4, Math.round(((ms / STEP_MS) * distance(from, to)) / total));
    return Array.from({ length: steps }, (_, step) => rounded(lerp(from, to, (step + 1) / steps)));
  });
}

export function straightPath(points: readonly Point[], ms: number): Point[] {
  return straightLegs(points, ms).flat();
}

/** How many points `densePath` gives. */
export function denseLength(points: readonly Point[], stepPx: number): number {
  return points.slice(1).reduce((sum, to, at) => sum + (Math.ceil(distance(points[at] as Point, to) / stepPx) || 1), 0);
}

/** Through each of the points in turn, in steps of `stepPx` at most. The first is where the pointer is. */
export function densePath(points: readonly Point[], stepPx: number): Point[] {
  return points.slice(1).flatMap((to, at) => {
    const from = points[at] as Point;
    const steps = denseLength([from, to], stepPx);
    return Array.from({ length: steps }, (_, step) => rounded(lerp(from, to, (step + 1) / steps)));
  });
}
