/** What is done to reach a target that doesn't show, and what never is, on the desktop in memory. */
import { describe, expect, it } from "vitest";
import { type MemoryStage, useMemoryStage } from "../../support/memory/stage.js";
import { button, Widget } from "../../support/memory/widget.js";
import { ok, refused } from "../../support/results.js";

const window = "Fixture";
const target = 'row "Memo" > Delete';

/** Puts a row in the canvas's place, whose button shows once the pointer has been on it. Gives what was clicked. */
function addRow({ desktop, fixture: { canvas, window } }: MemoryStage) {
  const clicked: string[] = [];
  const { x, y } = canvas.rect;
  const remove = button("Delete", [x + 150, y, 50, 20], () => clicked.push("Delete")).with({ hidden: true });
  const title = button("Memo", [x, y, 100, 20], () => clicked.push("Memo"));
  title.onPointer = () => desktop.change(() => remove.with({ hidden: false }));
  const row = new Widget("row", "", [x, y, 200, 20]).with({ children: [title, remove] });
  desktop.change(() => {
    canvas.hidden = true;
    window.root.children.push(row);
  });
  return { clicked, remove };
}

describe("with the real pointer", () => {
  const stage = useMemoryStage();

  it.each([
    ["click", {}],
    ["act", { action: "invoke" }],
  ])("%s rests it on the row, and presses only the button", async (tool, args) => {
    const { clicked } = addRow(stage);
    await ok(stage.client, tool, { window, target, ...args });
    expect(clicked).toEqual(["Delete"]);
  });

  it("says what showed instead, and has clicked nothing", async () => {
    const { clicked } = addRow(stage);
    const failure = await refused(stage.client, "click", { window, target: 'row "Memo" > Rename' });
    expect(failure).toMatchObject({ code: "not_found", delivered: "no", candidates: ['button "Delete"'] });
    expect(clicked).toEqual([]);
  });

  it("guards what it has revealed as any target", async () => {
    const { clicked, remove } = addRow(stage);
    remove.disabled = true;
    expect(await refused(stage.client, "click", { window, target })).toMatchObject({ code: "disabled" });
    expect(clicked).toEqual([]);
  });

  it("leaves it alone for a wait, a query and the pattern route", async () => {
    const { remove } = addRow(stage);
    await stage.client.call("wait_for", { window, target, timeout_s: 1 });
    await stage.client.call("map", { window, query: target });
    const failure = await refused(stage.client, "click", { window, target, route: "pattern" });
    expect([failure.code, remove.hidden]).toEqual(["unsupported", true]);
  });
});

describe("where real input is forbidden", () => {
  const stage = useMemoryStage({ allow_foreground: false });

  it("finds nothing, and leaves the pointer alone", async () => {
    const { remove } = addRow(stage);
    const failure = await refused(stage.client, "click", { window, target });
    expect([failure.code, remove.hidden]).toEqual(["not_found", true]);
  });
});
