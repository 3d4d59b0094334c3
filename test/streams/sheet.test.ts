import { expect, it } from "vitest";
import { addressOf, areaName, areaOf, positionOf } from "../../streams/sheet.js";
import { seeded } from "../support/results.js";

it("reads back every address that it writes", () => {
  const random = seeded(20);
  for (let round = 0; round < 2000; round++) {
    const position = { row: Math.floor(random() * 2 ** 20), column: Math.floor(random() * 2 ** 14) };
    expect(positionOf(addressOf(position))).toEqual(position);
  }
});

it("takes any two corners, in either case and with dollars", () => {
  const names = ["f300:a1", "$A$300:F1", " A1 : F300 "]
    .map((text) => areaOf(text))
    .map((area) => area && areaName(area));
  expect(names).toEqual(Array(3).fill("A1:F300"));
});

it("gives no area or a proper one for any text", () => {
  const random = seeded(21);
  for (let round = 0; round < 5000; round++) {
    const text = Array.from({ length: 1 + random() * 8 }, () => "AZb019$: -"[Math.floor(random() * 10)]).join("");
    const area = areaOf(text);
    if (area)
      expect([areaOf(areaName(area)), area.first.row >= 0, area.first.column >= 0], text).toEqual([area, true, true]);
  }
});
