import sharp from "sharp";
import { beforeAll, describe, expect, it } from "vitest";
import type { Rect } from "../../streams/model.js";
import { cursorNow, elementNamed, ok, refused, watchUntil } from "../support/results.js";
import { useWaylandStage } from "../support/wayland.js";
import { conformance, type Subject } from "./suite.js";

const NO_POINTER = "KWin lets no ordinary program use the pointer.";
const NO_KEYS = "KWin lets no ordinary program press keys.";
const EXCUSED = {
  "clicks by either route, and answers with the diff": `${NO_POINTER} The other route is tried below.`,
  "streams the focus, from element to element and window to window": `${NO_POINTER} Windows are tried below.`,
  "clicks, drags and hovers at exact points": NO_POINTER,
  "leaves no button down after a cancelled drag": NO_POINTER,
  "scrolls a list, and clicks a row": NO_POINTER,
  "takes a shot whose pixels can be clicked, until the window moves": `${NO_POINTER} Shots and moves are tried below.`,
  "loses nothing but time when each helper is killed": `${NO_POINTER} The other route is tried below.`,
  "types any script by each method, at the caret": `${NO_KEYS} The method auto is tried below.`,
  "types lines, reads them back, and submits": NO_KEYS,
  "presses chords, separators among them": NO_KEYS,
  "shares the clipboard with the application, and leaves it as it was after a paste": NO_KEYS,
  "shows a covered window itself in a shot": "Spectacle pictures only the screen.",
};

describe("KWin's virtual backend with GTK 3", () => {
  const stage = useWaylandStage("kwin");
  let subject: Subject;
  beforeAll(async () => {
    subject = await stage.subject();
  });
  conformance(() => subject, EXCUSED);
  const call = (tool: string, args = {}) => ok(subject.client, tool, { window: subject.window, ...args });

  it("says what KWin allows, and refuses real input with nothing sent", async () => {
    const { client, window } = subject;
    expect((await ok(client, "status")).data).toMatchObject({
      compositor: { name: "KWin" },
      capabilities: { geometry: true, capture: true, clipboard: true, xwayland: true, pointer: false, keyboard: false },
    });
    expect(await refused(client, "press", { window, keys: "a" })).toMatchObject({
      code: "unsupported",
      delivered: "no",
    });
    await ok(client, "clipboard", { action: "set", text: "你好 🙂" });
    expect((await ok(client, "clipboard")).data.text).toBe("你好 🙂");
  });

  it("clicks and types by pattern, also after its helper is killed", async () => {
    const helper = async () => (await ok(subject.client, "status")).data.helpers[0].pid;
    const pid = await helper();
    await subject.kill(pid);
    await expect.poll(helper).not.toBe(pid);
    await call("click", { target: "Count", expect: "Counted 1" });
    await call("type", { target: 'textbox "Name"', text: "สวัสดี 🙂" });
    expect((await call("click", { target: '"Item 2"' })).data.verification).toBe("verified");
    expect(await subject.fixture.state()).toMatchObject({ count: 1, name: "สวัสดี 🙂", item: "Item 2" });
  });

  it("moves a window, and a shot shows an element exactly at its place", async () => {
    expect((await call("windows", { action: "move", x: 40, y: 50 })).data.matched).toBe(true);
    const canvas = (await elementNamed(subject.client, "Canvas", { window: subject.window, rects: true })).rect as Rect;
    const { text, image } = await call("shot", { format: "png" });
    const { region } = JSON.parse(text);
    const corner = { left: canvas.x - region.x - 1, top: canvas.y - region.y - 1, width: 2, height: 2 };
    const pixels = await sharp(image?.data).extract(corner).raw().toBuffer();
    const isCanvas = [0, 3, 6, 9].map((at) => pixels.toString("hex", at, at + 3) === "2060c0");
    expect(isCanvas).toEqual([false, false, false, true]);
  });

  it("streams the focus to an Xwayland window, which takes real input, and has it released after a kill", async () => {
    const { client } = subject;
    const since = await cursorNow(client);
    const old = await stage.open("gtk3", "Old", { GDK_BACKEND: "x11" });
    await ok(client, "type", { window: "Old", target: 'textbox "Name"', text: "by XTEST", method: "unicode" });
    await ok(client, "click", { target: "Count", route: "foreground" });
    await expect.poll(old.state).toMatchObject({ name: "by XTEST", count: 1 });
    await watchUntil(client, since, (all) => all.some((each) => each.kind === "focus" && each.window.title === "Old"));
    expect((await ok(client, "shot", { window: "Old" })).image).toBeDefined();

    const presses = async () => (await old.state()).pointer.filter(({ type }) => type !== "move");
    const { ref, rect } = await elementNamed(client, "Canvas", { window: "Old", rects: true });
    const { pid } = (await ok(client, "status")).data.helpers[0];
    const args = { target: ref, to_x: rect?.x, to_y: rect?.y, duration_ms: 20_000, route: "foreground" };
    const cancel = new AbortController();
    client.call("drag", args, { signal: cancel.signal }).catch(() => {});
    await expect.poll(presses).not.toEqual([]);
    await subject.kill(pid);
    // A drag whose helper dies between two moves goes on.
    cancel.abort();
    await expect.poll(async () => (await presses()).at(-1)?.type).toBe("up");

    await ok(client, "windows", { action: "close", window: "Old" });
    await expect.poll(async () => (await ok(client, "windows")).data.windows).toHaveLength(1);
  });
});
