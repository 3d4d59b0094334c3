import fc from "fast-check";
import { expect, it } from "vitest";
import { crop, isBlack, isOneColour, pack } from "../../../adapters/image/bitmap.js";
import { SEEDED } from "../../support/marbles.js";

it("packs pixels in place as red, green and blue, whatever their fourth byte", () => {
  const property = fc.property(fc.uint32Array({ minLength: 1 }), (pixels) => {
    const bytes = [...pixels].flatMap((pixel) => [(pixel >> 16) & 0xff, (pixel >> 8) & 0xff, pixel & 0xff]);
    expect([...pack(pixels.slice())]).toEqual(bytes);
  });
  fc.assert(property, SEEDED);
});

it("calls a picture black only if every byte is 0", () => {
  const property = fc.property(fc.uint8Array({ minLength: 3, maxLength: 6, max: 1 }), (data) => {
    expect(isBlack({ data })).toBe(!data.includes(1));
  });
  fc.assert(property, SEEDED);
});

const place = fc.integer({ min: -3, max: 3 });
const side = fc.integer({ min: 1, max: 6 });
const rect = fc.record({ x: place, y: place, width: side, height: side });
const bitmap = fc.tuple(rect, fc.array(fc.nat(1), { minLength: 1 })).map(([rect, pattern]) => ({
  rect,
  data: Uint8Array.from({ length: rect.width * rect.height * 3 }, (_, at) => 1 + pattern[at % pattern.length]),
}));

/** Each pixel of the area, or null outside the picture. */
function pixelsIn({ rect, data }, area) {
  return Array.from({ length: area.width * area.height }, (_, at) => {
    const [x, y] = [area.x + (at % area.width) - rect.x, area.y + Math.floor(at / area.width) - rect.y];
    const start = (y * rect.width + x) * 3;
    return x < 0 || y < 0 || x >= rect.width || y >= rect.height ? null : [...data.subarray(start, start + 3)];
  });
}

it("crops within the picture and across its edges", () => {
  const property = fc.property(bitmap, rect, (whole, area) => {
    const pixels = pixelsIn(whole, area);
    const { data } = crop({ ...whole, data: whole.data.slice() }, area);
    expect([...data]).toEqual(pixels.flatMap((pixel) => pixel ?? [0, 0, 0]));
  });
  fc.assert(property, { ...SEEDED, numRuns: 1000 });
});

it("tells whether a part has one colour", () => {
  const property = fc.property(bitmap, rect, (whole, area) => {
    const colours = new Set(pixelsIn(whole, area).filter(Boolean).map(String));
    expect(isOneColour(whole, area)).toBe(colours.size <= 1);
  });
  fc.assert(property, { ...SEEDED, numRuns: 1000 });
});
