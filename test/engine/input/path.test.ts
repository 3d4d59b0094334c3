import fc from "fast-check";
import { expect, it } from "vitest";
import { naturalMs, naturalPath, straightPath } from "../../../src/engine/input/path.js";
import { SEEDED } from "../../support/marbles.js";
import { seeded } from "../../support/results.js";

const point = fc.record({ x: fc.integer({ min: -4000, max: 8000 }), y: fc.integer({ min: -2000, max: 4000 }) });
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const origin = { x: 0, y: 0 };

it("takes 0.16 to 0.62 s, by distance", () => {
  const times = [0, 10, 400, 1600, 9000].map((x) => naturalMs(origin, { x, y: 0 }));
  expect([times[0], times.at(-1)]).toEqual([160, 620]);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});

it("lands exactly, by whole pixels, without straying", () => {
  const check = (from, to, seed) => {
    const path = naturalPath(from, to, seeded(seed));
    expect(distance(path.at(-1), to)).toBe(0);
    expect(path.every(({ x, y }) => Number.isInteger(x) && Number.isInteger(y))).toBe(true);
    expect(Math.max(...path.map((each) => distance(each, to)))).toBeLessThanOrEqual(distance(from, to) + 4);
  };
  fc.assert(fc.property(point, point, fc.nat(), check), {
    ...SEEDED,
    examples: [
      [origin, origin, 1],
      [origin, { x: 1, y: 0 }, 1],
    ],
  });
});

it("starts slowly, bows and overshoots a little", () => {
  const path = naturalPath(origin, { x: 1000, y: 0 }, seeded(7));
  const strides = path.map((each, at) => distance(each, path[at - 1] ?? origin));
  expect(strides[0] * 10).toBeLessThan(Math.max(...strides));
  expect(Math.max(...path.map(({ y }) => Math.abs(y)))).toBeGreaterThan(20);
  expect(Math.max(...path.map(({ x }) => x))).toBe(1008);
});

it("drags through every point, in order", () => {
  const check = (points, ms) => {
    const path = straightPath(points, ms);
    const reached = path.reduce(
      (next, each) => next + Number(distance(each, points[next] ?? each) === 0 && next < points.length),
      1,
    );
    expect([reached, distance(path.at(-1), points.at(-1))]).toEqual([points.length, 0]);
  };
  fc.assert(fc.property(fc.array(point, { minLength: 2 }), fc.nat(2000), check), SEEDED);
});
