import { expect, it } from "vitest";
import { isBlank, roomFor, type Size, stretchLeft, toRgb } from "../../../adapters/win32/pixels.js";

/** Black, but for a part at the top left whose red is its x and whose green is its y. */
function picture(room: Size, drawn: Size) {
  const values = new Uint32Array(room.width * room.height).map((_, at) => {
    const [x, y] = [at % room.width, Math.floor(at / room.width)];
    return x < drawn.width && y < drawn.height ? (x << 16) | (y << 8) | 7 : 0xff000000;
  });
  return { ...room, values };
}

it("cuts the invisible borders off, and puts red first", () => {
  const size = { width: 10, height: 10 };
  expect([...toRgb(picture(size, size), { x: 7, y: 1, width: 2, height: 1 })]).toEqual([7, 1, 7, 8, 1, 7]);
});

it("takes opaque black for blank, and one pixel for content", () => {
  const blank = (side: number) => isBlank(picture({ width: 9, height: 9 }, { width: side, height: side }));
  expect([blank(0), blank(1)]).toEqual([true, false]);
});

it.each([
  [1.5, 80],
  [1.5, 120],
  [1, 120],
  [2 / 3, 180],
  [2 / 3, 120],
])("keeps the far corner of a window stretched by %d and drawn %d wide", (stretch, drawn) => {
  const size = { width: 120, height: 120 };
  const pixels = picture(roomFor(size, stretch), { width: drawn, height: drawn });
  const corner = toRgb(pixels, { x: 119, y: 119, width: 1, height: 1 }, stretchLeft(pixels, size, stretch));
  expect([...corner]).toEqual([drawn - 1, drawn - 1, 7]);
});
