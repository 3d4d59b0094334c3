import { expect, it } from "vitest";
import { withoutMarkup } from "../../../../adapters/uia/java/roles.js";
import { scaleOf } from "../../../../adapters/uia/java/scale.js";

it.each([
  ["<html><b>Total</b>:<br>3 &lt; 4&#33;</html>", "Total: 3 < 4!"],
  ["<HTML><style>p { color: red }</style><p>One<p>Two <a href='cut", "One Two"],
  ["<html>&valueOf; &nothing;", "&valueOf; &nothing;"],
  ["a <b>plain</b> &amp; text", "a <b>plain</b> &amp; text"],
])("reads the name %j as Swing draws it", (name, drawn) => {
  expect(withoutMarkup(name)).toBe(drawn);
});

it("scales the places of a Java that measures as if the screen were not scaled", () => {
  const { toScreen, toJava } = scaleOf(
    { x: -1000, y: 40, width: 400, height: 300 },
    { x: -1500, y: 60, width: 600, height: 450 },
  );
  expect(toScreen({ x: -900, y: 100, width: 80, height: 20 })).toEqual({ x: -1350, y: 150, width: 120, height: 30 });
  expect(toJava({ x: -1350, y: 150 })).toEqual({ x: -900, y: 100 });
});

it("leaves the places of a Java that gives the screen's pixels, however it rounds them", () => {
  const rect = { x: 500, y: 400, width: 80, height: 20 };
  const { toScreen } = scaleOf({ x: 59, y: 45, width: 602, height: 450 }, { x: 60, y: 45, width: 600, height: 450 });
  expect(toScreen(rect)).toEqual(rect);
});
