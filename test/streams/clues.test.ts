import fc from "fast-check";
import { expect, it } from "vitest";
import { clueOf } from "../../streams/clues.js";
import { SEEDED } from "../support/marbles.js";

it.each([
  [{ classes: "btn btn-primary fa fa-fw fa-trash" }, "trash"],
  [{ classes: "p-2 rounded hover:bg-gray-100 close-icon" }, "close"],
  [{ classes: "ui-button-icon ui-icon ui-icon-closethick" }, "closethick"],
  [{ classes: "Toolbar_share__a1B2c" }, "Toolbar_share"],
  [{ classes: "star is-active", id: "" }, "star active"],
  [{ classes: "tool", id: "open-search" }, "open-search"],
  [{ file: "https://example.org/i/icon-print@2x.png?v=3", id: "b7" }, "print"],
  [{ classes: "square mark-x", id: "cell-4" }, "cell-4 mark-x"],
  [{ file: "C:\\Icons\\save.ico" }, "save"],
  [{ file: "data:image/png;base64,AAAA/bin" }, undefined],
  [{ classes: "css-1q2w3e sc-bdVaJa flex w-4 h-4", id: ":r1:" }, undefined],
  [{ id: "1001" }, undefined],
])("makes of %j the clue %s", (names, clue) => expect(clueOf(names)).toBe(clue));

it("gives a short clue on one line, whatever the names are", () => {
  const name = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.constantFrom(..."a1-_. \n/"), size: "large" }),
  );
  const check = (names) => void expect(clueOf(names) ?? "").toMatch(/^[\p{L}\d_. -]{0,50}$/u);
  fc.assert(fc.property(fc.record({ file: name, id: name, classes: name }), check), SEEDED);
});
