import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { NAMED_KEYS } from "../../../streams/ports.js";
import { openAdapter } from "../../support/wine/bridge.js";
import { ADAPTER, CANVAS, go, PRIVATE_DESKTOP, useScene } from "./scene.js";

const scene = useScene();
const state = () => scene.input.state(scene.window.id, go);
const presses = async () => (await scene.fixture.state()).pointer.filter(({ type }) => type !== "move");

it("puts the pointer on the very pixel", async () => {
  const { width, height } = (await scene.windows.monitors(go))[0].rect;
  for (const to of [
    { x: 0, y: 0 },
    { x: 1, y: 1 },
    { x: 333, y: 407 },
    { x: width - 1, y: height - 1 },
  ]) {
    // 100 ms after a move, Wine answers with the place of X11's pointer instead.
    const reached = () => scene.input.move(to, go).then(state);
    await expect.poll(reached).toMatchObject({ pointer: to });
  }
});

it("clicks with each button, and drags with a modifier", async () => {
  for (const button of ["left", "middle", "right"] as const) await scene.click(CANVAS.x + 7, CANVAS.y + 9, button);
  await scene.input.key("Control", true, go);
  await scene.input.button("left", true, go);
  await scene.input.move(scene.inClient(CANVAS.x + 100, CANVAS.y + 50), go);
  expect(await state()).toMatchObject({ buttons: ["left"], modifiers: ["Control"] });
  await scene.input.button("left", false, go);
  await scene.input.key("Control", false, go);
  await expect
    .poll(presses)
    .toMatchObject([
      ...[1, 2, 3].flatMap((button) => ["down", "up"].map((type) => ({ type, button, x: 7, y: 9, ctrl: false }))),
      { type: "down", button: 1, x: 7, y: 9, ctrl: true },
      { type: "up", button: 1, x: 100, y: 50, ctrl: true },
    ]);
  expect(await state()).toMatchObject({ buttons: [], modifiers: [] });
});

it("sends no release for what is not down", async () => {
  await scene.input.move(scene.inClient(CANVAS.x + 5, CANVAS.y + 5), go);
  await scene.input.button("right", false, go);
  await scene.input.key("Alt", false, go);
  await scene.chord("x");
  await scene.expectState({ name: "x" });
  expect(await presses()).toEqual([]);
});

it("scrolls both ways", async () => {
  await scene.click(200, 330);
  await scene.input.wheel("down", go);
  await expect.poll(async () => (await scene.fixture.state()).scroll).toBeGreaterThan(0);
  await scene.input.wheel("up", go);
  await scene.expectState({ scroll: 0 });
});

it("types any script exactly, with Caps Lock on", async () => {
  await scene.chord("CapsLock");
  onTestFinished(() => scene.chord("CapsLock"));
  await scene.input.text("aB/q@1 ñ日本😀\n\t\tone\r\ntwo\n", scene.window.id, go);
  await scene.expectState({ name: "aB/q@1 ñ日本😀", submits: 1, notes: "one\ntwo\n" });
});

it("presses the key that gives a character, with Shift where that is needed", async () => {
  for (const keys of [["Control", "+"], ["Control", "-"], ["+"], ["a"], ["語"], ["Shift", "Left"], ["Delete"]])
    await scene.chord(...keys);
  await scene.expectState({
    name: "+a",
    keys: [
      { key: "+", ctrl: true, shift: true },
      { key: "-", ctrl: true, shift: false },
      { key: "+", ctrl: false },
      { key: "a", shift: false },
      { key: "語" },
      { key: "Left", shift: true },
      { key: "Delete", shift: false },
    ],
  });
});

it("knows every named key, and no other name", async () => {
  // The others would reach beyond the fixture.
  const local = NAMED_KEYS.filter((key) => !/^(Control|Alt|Shift|Meta|.*Lock|PrintScreen|ContextMenu|F10)$/.test(key));
  for (const key of local) await scene.chord(key);
  await expect.poll(async () => (await scene.fixture.state()).keys.length).toBe(local.length);
  await expect(scene.input.key("Hyper", true, go)).rejects.toMatchObject({ code: "invalid" });
});

it("types nothing under a held modifier, into another window, or that is a command", async () => {
  const refused = (text: string, code: string) =>
    expect(scene.input.text(text, scene.window.id, go)).rejects.toMatchObject({ code, delivered: "no" });
  await refused("a\b", "invalid");
  await scene.input.key("Control", true, go);
  await refused("a", "blocked");
  await expect(scene.input.key("語", true, go)).rejects.toMatchObject({ code: "unsupported" });
  await scene.input.key("Control", false, go);
  const other = await scene.start("fixture", "Other");
  await scene.focus("Other");
  await refused("a", "waiting_for_focus");
  expect([(await scene.fixture.state()).keys, (await other.state()).keys]).toEqual([[], []]);
});

it("lets go of keys and buttons when it closes, and of those that another process pressed", async () => {
  const second = await openAdapter(scene.rig, ADAPTER);
  await scene.input.key("+", true, go);
  expect((await state()).modifiers).toEqual(["Shift"]);
  await second.ports.input.key("+", false, go);
  const { modifiers } = await state();
  await scene.input.key("+", false, go);
  expect(modifiers).toEqual([]);

  await scene.input.move(scene.inClient(CANVAS.x + 5, CANVAS.y + 5), go);
  await second.ports.input.key("Shift", true, go);
  await second.ports.input.button("left", true, go);
  expect(await state()).toMatchObject({ buttons: ["left"], modifiers: ["Shift"] });
  await second.close();
  expect(await state()).toMatchObject({ buttons: [], modifiers: [] });
});

if (PRIVATE_DESKTOP) {
  it("writes a file with Notepad", async () => {
    const file = join(scene.rig.dir, "note.txt");
    writeFileSync(file, "\ufeff");
    const notepad = scene.rig.spawn("notepad.exe", [scene.rig.path(file)]);
    onTestFinished(() => void notepad.kill());
    const { id, app } = await scene.focus("note.txt - Notepad");
    expect(app).toBe("notepad");
    await scene.input.text("añ日本😀\nend", id, go);
    await scene.chord("Control", "s");
    await expect.poll(() => readFileSync(file, "utf8")).toBe("\ufeffañ日本😀\r\nend");
  });

  it("sends the other physical button where they are swapped", async () => {
    const neighbour = await scene.start("neighbour");
    await neighbour.send("swap 1");
    // Under Wine, a process reads the setting only once.
    const second = await openAdapter(scene.rig, ADAPTER);
    await scene.input.move(scene.inClient(CANVAS.x + 5, CANVAS.y + 5), go);
    await second.ports.input.button("left", true, go);
    expect((await second.ports.input.state(null, go)).buttons).toEqual(["left"]);
    await second.close();
    await neighbour.send("swap 0");
    // Windows would turn this back into the primary button. Wine only stores the setting.
    await expect.poll(presses).toMatchObject([{ button: 3 }, { button: 3 }]);
  });

  it("is blocked while another desktop has the input", async () => {
    const neighbour = await scene.start("neighbour");
    await neighbour.send("desktop Secure");
    const results = await Promise.allSettled([
      scene.input.state(null, go),
      scene.capture.screen(scene.window.rect, go),
    ]);
    await neighbour.send("desktop Default");
    const refusal = { reason: { code: "blocked", message: expect.stringContaining("secure desktop") } };
    expect(results).toMatchObject([refusal, refusal]);
    expect((await state()).buttons).toEqual([]);
  });
}

it("posts clicks, the wheel, text and chords to a window behind another, and leaves the pointer alone", async () => {
  const { background } = scene;
  const front = await scene.start("fixture", "Front");
  const { id } = await scene.focus("Front");
  const { pointer } = await state();
  const to = { window: scene.window.id };
  const at = scene.inClient(CANVAS.x + 7, CANVAS.y + 9);
  await background.button(to, { at, button: "right", count: 2, modifiers: ["Control"] }, go);
  const click = ["down", "up"].map((type) => ({ type, button: 3, x: 7, y: 9, ctrl: true, shift: false }));
  expect(await presses()).toEqual([...click, ...click]);
  await background.wheel(to, { at: scene.inClient(150, 340), direction: "down", modifiers: [] }, go);
  await scene.expectState({ scroll: 3 });
  expect((await scene.windows.list(go)).active).toBe(id);

  await background.button(to, { at: scene.inClient(150, 100), button: "left", count: 1, modifiers: [] }, go);
  await background.text(to, "añ日本😀\nsecond", go);
  await background.key(to, { key: "Home", modifiers: ["Shift"] }, go);
  for (const key of ["b", "!"]) await background.key(to, { key, modifiers: [] }, go);
  await scene.expectState({ notes: "añ日本😀\nb!" });
  expect(await front.state()).toMatchObject({ notes: "", keys: [] });
  expect(await state()).toEqual({ pointer, buttons: [], modifiers: [] });

  const locked = { at: scene.inClient(330, 268), button: "left", count: 1, modifiers: [] } as const;
  await expect(background.button(to, locked, go)).rejects.toMatchObject({ code: "disabled", delivered: "no" });
  await expect(background.text({ ...to, control: id }, "x", go)).rejects.toMatchObject({ code: "stale" });
});
