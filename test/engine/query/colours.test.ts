import { expect, it } from "vitest";
import { colourName, colourOf } from "../../../src/engine/query/colours.js";

it.each(
  Object.entries({
    ff0000: "red",
    ffa500: "orange",
    ffff00: "yellow",
    "808000": "olive",
    "008000": "green",
    "00ffff": "cyan",
    "0000ff": "blue",
    "000060": "dark blue",
    c0c0ff: "light blue",
    "800080": "purple",
    ff00ff: "magenta",
    ffc0cb: "pink",
    "8b4513": "brown",
    "808080": "grey",
    "000000": "black",
    ffffff: "white",
  }),
)("calls #%s %s", (hex, name) => expect(colourName(...Buffer.from(hex, "hex"))).toBe(name));

it("gives the colour that sets an area off, and none for a blank one", () => {
  const picture = { rect: { x: 100, y: 100, width: 60, height: 30 }, data: Buffer.alloc(60 * 30 * 3, 255) };
  for (let y = 10; y < 20; y++) picture.data.fill(Buffer.from("0000ff", "hex"), (y * 60 + 10) * 3, (y * 60 + 20) * 3);
  expect(colourOf(picture, { x: 105, y: 105, width: 20, height: 20 })).toBe("blue");
  expect(colourOf(picture, { x: 135, y: 105, width: 20, height: 20 })).toBeUndefined();
  expect(colourOf(picture, { x: 135, y: 105, width: 20, height: 20 }, true)).toBe("white");
  expect(colourOf(picture, { x: 0, y: 0, width: 20, height: 20 })).toBeUndefined();
});
