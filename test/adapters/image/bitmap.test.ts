import fc from "fast-check";
import { expect, it } from "vitest";
import { pack } from "../../../adapters/image/bitmap.js";
import { SEEDED } from "../../support/marbles.js";

it("packs pixels in place as red, green and blue, whatever their fourth byte", () => {
  const property = fc.property(fc.uint32Array({ minLength: 1 }), (pixels) => {
    const bytes = [...pixels].flatMap((pixel) => [(pixel >> 16) & 0xff, (pixel >> 8) & 0xff, pixel & 0xff]);
    expect([...pack(pixels.slice())]).toEqual(bytes);
  });
  fc.assert(property, SEEDED);
});
