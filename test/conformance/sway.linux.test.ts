import { beforeAll, describe, expect, it } from "vitest";
import { elementNamed, ok, refused } from "../support/results.js";
import { useWaylandStage } from "../support/wayland.js";
import { conformance, type Subject } from "./suite.js";

const EXCUSED = {
  "shows a covered window itself in a shot": "grim pictures only the screen. The refusal is tried below.",
};

describe("Headless sway with GTK 3", () => {
  const stage = useWaylandStage("sway");
  let subject: Subject;
  beforeAll(async () => {
    subject = await stage.subject();
  });
  conformance(() => subject, EXCUSED);

  it("refuses a shot of a covered window", async () => {
    const { client, window } = subject;
    const { rect } = await elementNamed(client, "Canvas", { window, rects: true });
    const other = await stage.open("gtk3", "Cover");
    await ok(client, "windows", { action: "move", window: "Cover", x: rect?.x, y: rect?.y });
    expect(await refused(client, "shot", { window })).toMatchObject({ code: "covered" });
    await other.stop();
  });

  it("types more distinct characters than one keymap holds, and shortcuts work afterwards", async () => {
    const { client, window, fixture } = subject;
    const text = `${String.fromCodePoint(...Array.from({ length: 100 }, (_, at) => 0x4e00 + at))} ~|a`;
    await ok(client, "type", { window, target: 'textbox "Name"', text, method: "unicode" });
    expect((await fixture.state()).name).toBe(text);
    await ok(client, "press", { window, keys: "ctrl+a ñ" });
    await expect.poll(fixture.state).toMatchObject({ name: "ñ" });
  });
});
