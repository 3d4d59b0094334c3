/** Holding a button along a path, on the desktop in memory. */
import { describe, expect, it } from "vitest";
import { useMemoryStage } from "../../support/memory/stage.js";
import { Widget } from "../../support/memory/widget.js";
import { ok, refused } from "../../support/results.js";
import { useScene } from "./scene.js";

describe("when the person presses Escape", () => {
  const stage = useMemoryStage();
  /** The person presses it as the application gets its `count`th press of a button. */
  function escapeAtPress(count: number) {
    const { canvas } = stage.fixture;
    const { onPointer } = canvas;
    let presses = 0;
    canvas.onPointer = (event) => {
      onPointer(event);
      if (event.type === "down" && ++presses === count) stage.desktop.person.tap("Escape");
    };
  }
  const buttonEvents = async () =>
    (await stage.fixture.state()).pointer.map(({ type }) => type).filter((type) => type !== "move");

  it("a drag says that the button was let go", async () => {
    escapeAtPress(1);
    const failure = await refused(stage.client, "drag", { x: 100, y: 400, to_x: 300, to_y: 400 });
    expect(failure).toMatchObject({ code: "cancelled", message: expect.stringMatching(/let go on the way\.$/) });
    expect(await buttonEvents()).toEqual(["down", "up"]);
  });

  it("a drawing says how many strokes are whole", async () => {
    const client = await stage.connect({ tools: "mimo-desktop" });
    const call = async (name, args) => JSON.parse((await client.call(name, args)).text);
    const { observation_id } = await call("desktop_observe", { hwnd: Number(stage.fixture.window.id) });
    const paths = [320, 360, 400].map((y) => [50, 200].map((x) => ({ x, y })));
    escapeAtPress(2);
    const { error } = await call("desktop_draw_stroke", { observation_id, paths });
    expect(error).toMatch(/1 of 3 strokes were drawn in full\.$/);
    expect(await buttonEvents()).toEqual(["down", "up", "down", "up"]);
  });
});

describe("without an abort corner", () => {
  const stage = useMemoryStage({ abort_corner: false });

  it("a drag drops in the screen's very corner", async () => {
    await ok(stage.client, "drag", { x: 100, y: 400, to_x: 0, to_y: 0 });
    expect((await stage.fixture.state()).pointer.at(-1)).toMatchObject({ type: "up" });
    expect(stage.desktop.pointer).toEqual({ x: 0, y: 0 });
  });
});

describe("among the items of a list", () => {
  const stage = useMemoryStage();
  const { show } = useScene(stage);

  it("a drop stays in the part of its goal that is in view", async () => {
    const rows = ["Ant", "Bee"].map((name, at) => new Widget("listitem", name, [10, 300 + 60 * at, 200, 60]));
    show(new Widget("list", "Animals", [10, 300, 200, 80]).with({ children: rows }));
    await ok(stage.client, "drag", { window: "Fixture", target: "Ant", to_target: "Bee" });
    expect(stage.fixture.window.widgetsAt(stage.desktop.pointer)[0]).toBe(rows[1]);
  });
});
