import { expect, it } from "vitest";
import { findLines } from "../../../adapters/ocr/segment.js";

/** Black dots on white, 300 to a row. */
function dotted(count) {
  const rect = { x: 0, y: 0, width: 1510, height: 1020 };
  const data = new Uint8Array(rect.width * rect.height * 3).fill(255);
  for (let dot = 0; dot < count; dot++) {
    const at = ((Math.floor(dot / 300) * 5 + 2) * rect.width + (dot % 300) * 5 + 2) * 3;
    data.fill(0, at, at + 3);
  }
  return { rect, data };
}

it.each([
  [60_000, 0],
  [60_007, 7],
])("of %d shapes drops and counts %d", (count, dropped) => {
  expect(findLines(dotted(count), []).dropped).toBe(dropped);
});
