import { expect, it } from "vitest";
import { Echoes } from "../../../adapters/win32/companion/echoes.js";

it("knows the late echoes of a glide, and not the person's move beside it or after it", () => {
  const echoes = new Echoes();
  const unmarked = (x: number, y: number, now = 50) => echoes.isOnOurWay({ x, y }, false, now);
  expect(unmarked(0, 0)).toBe(false);
  for (const at of [0, 10, 20]) echoes.isOnOurWay({ x: -29, y: -36 }, true, at);
  expect([unmarked(0, 0), unmarked(58, 72), unmarked(-29, -36), unmarked(-29, -36)]).toEqual([true, true, true, true]);
  expect([unmarked(3, 3), unmarked(-3, -3, 3000)]).toEqual([false, false]);
});
