/** What `core` archives, and the `vista` toolset, on a real application. */
import { readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { beforeAll, beforeEach, describe, expect, it } from "vitest";
import { centre } from "../../../streams/geometry.js";
import {
  ALLOW_WORKSPACES,
  ask,
  blocks,
  complaint,
  recordsIn,
  sessionIn,
  useWorkspaces,
} from "../../support/archive.js";
import { openCanvas } from "../../support/canvas.js";
import type { Fixture } from "../../support/fixture.js";
import type { Connection } from "../../support/product.js";
import { elementNamed, ok, refused, waitFor } from "../../support/results.js";
import { useLinuxStage } from "../../support/stage.js";

const stage = useLinuxStage(ALLOW_WORKSPACES);
const newWorkspace = useWorkspaces();
let fixture: Fixture;
beforeAll(async () => {
  fixture = await stage.open("gtk3");
});
beforeEach(() => fixture.send("reset"));

const pixelsOf = (image: Buffer | string) => sharp(image).removeAlpha().raw().toBuffer();
const pointOf = async (name: string) =>
  centre((await elementNamed(stage.client, name, { window: "Fixture", rects: true })).rect);

describe("core with memory", () => {
  let client: Connection;
  let dir: string;
  const latest = () => recordsIn(join(dir, "history.jsonl")).at(-1);
  beforeAll(async () => {
    client = await stage.product.connect({ args: ["--tools", "core,memory"] });
  });

  it("archives a shot without loss, once a workspace is bound", async () => {
    expect(JSON.parse((await ok(client, "shot")).text).turn).toBeUndefined();
    dir = (await ask(client, "configure_session", { workspace: newWorkspace() })).session_dir;
    expect(readdirSync(join(dir, "frames"))).toEqual([]);
    const { text, image } = await ok(client, "shot", { format: "png", max_width: 8192 });
    expect(latest()).toMatchObject({ turn: JSON.parse(text).turn, action: "shot", region: JSON.parse(text).region });
    expect((await pixelsOf(latest().path)).equals(await pixelsOf(image.data))).toBe(true);
    expect(await sharp(latest().path).metadata()).toMatchObject({ format: "png", channels: 3 });
  });

  it("archives an action with its diff, which recall finds", async () => {
    const { data, text } = await ok(client, "click", { window: "Fixture", target: "Count" });
    expect(text).toContain(`turn: ${data.turn}`);
    expect(latest()).toMatchObject({
      turn: data.turn,
      width: 1920,
      steps: [{ verb: "click", role: "button", name: "Count" }],
      active_window: { title: "Fixture", pid: fixture.pid },
    });
    expect((await ask(client, "recall", { query: "CÖUNTED 1" })).screens).toMatchObject([{ turn: data.turn }]);
  });

  it("archives an action that failed after it was sent, and none that sent nothing", async () => {
    await refused(client, "click", { target: "Count", expect: "Never", timeout_s: 0 });
    const { turn, status } = latest();
    expect(status).toBe("unverified");
    await refused(client, "click", { target: "Locked" });
    expect(latest().turn).toBe(turn);
  });

  it("keeps typed text, keys and what OCR read out of the records", async () => {
    const steps = [
      { tool: "type", target: "Name", text: "Zebulon" },
      { tool: "press", keys: "q x q" },
      { tool: "type", target: "Password", text: "hunter2" },
      { tool: "act", target: "Notes", action: "set_value", value: "Quixotic" },
    ];
    expect((await ok(client, "steps", { steps })).data.results[3].verification).toBe("verified");
    expect(await fixture.state()).toMatchObject({ name: "Zebulonqxq", password: "hunter2", notes: "Quixotic" });
    const canvas = await openCanvas(stage, "Game");
    await ok(client, "map", { window: "Game", ocr: true });
    await ok(client, "click", { target: "Launch rocket" });
    expect(latest().pixels.changed).toBe(true);
    await canvas.stop();
    const records = readFileSync(join(dir, "history.jsonl"), "utf8");
    expect(records).toContain("(10 characters)");
    expect(records).not.toMatch(/Zebulon|q ?x ?q|hunter|Quixotic|7 characters|rocket/i);
  });

  it("still acts when the archive can't be written, and says so", async () => {
    renameSync(join(dir, "frames"), join(dir, "away"));
    const { data } = await ok(client, "click", { window: "Fixture", target: "Count" });
    expect(data.not_archived).toContain("can't be used");
    await expect.poll(async () => (await fixture.state()).count).toBe(1);
  });
});

describe("vista", () => {
  let vista: Connection;
  let own: { hwnd: number; pid: number };
  const workspace = newWorkspace();
  const play = (args: object) => ask(vista, "play", { seconds: 0, ...args });
  beforeAll(async () => {
    vista = await stage.product.connect({ args: ["--tools", "vista"] });
  });

  it("needs a workspace, and can observe as it binds one", async () => {
    for (const [tool, args] of Object.entries({
      observe: {},
      windows: {},
      play: { action: "click", ...(await pointOf("Count")) },
    }))
      expect(await complaint(vista, tool, args)).toMatch(/^No workspace is bound.*folder\.$/);
    const [{ session }, record, image] = await blocks(vista, "configure_session", {
      workspace,
      session_id: "v",
      initial_observe: true,
    });
    expect(session).toMatchObject({ session_id: "v", next_turn: 0 });
    expect(record).toMatchObject({
      turn: 0,
      action: "initial_observe",
      width: 1920,
      height: 1080,
      preview_width: 1600,
      preview_height: 900,
    });
    expect(Object.keys(record.timings_ms)).toEqual(["capture", "window_context", "archive", "preview"]);
    expect(await sharp(image.data).metadata()).toMatchObject({
      format: "jpeg",
      chromaSubsampling: "4:4:4",
      width: 1600,
    });
    // The first step of the standard quantisation table, as quality 90 scales it.
    expect(image.data[image.data.indexOf(Buffer.of(0xff, 0xdb)) + 5]).toBe(3);
    expect((await fixture.state()).count).toBe(0);
  });

  it("previews a region, and archives the whole", async () => {
    const preview_region = { ...(await pointOf("Canvas")), width: 2, height: 1 };
    const [record, image] = await blocks(vista, "observe", { preview_region, preview_format: "png" });
    expect(record).toMatchObject({ action: "observe", width: 1920, preview_region, preview_width: 2 });
    expect([...(await pixelsOf(image.data))]).toEqual([0x20, 0x60, 0xc0, 0x20, 0x60, 0xc0]);
    expect(await complaint(vista, "observe", { preview_region: { ...preview_region, width: 1920 } })).toContain(
      "1920x1080",
    );
  });

  it("lists windows, and focuses one by its handle and process", async () => {
    const canvas = await openCanvas(stage, "Other");
    const { windows, total_matches } = await ask(vista, "windows", { title_contains: "fixT" });
    expect([windows, total_matches]).toMatchObject([
      [{ title: "Fixture", pid: fixture.pid, active: false, minimized: false }],
      1,
    ]);
    own = windows[0];
    expect((await ask(vista, "windows", { action: "active" })).window.hwnd).toBe(Number(canvas.id));

    const guarded = { action: "press", keys: ["a"], expected_hwnd: own.hwnd, expected_pid: own.pid };
    const [refusal, record] = await blocks(vista, "play", guarded);
    expect(refusal).toMatchObject({
      status: "not_applied",
      reason: "foreground_changed",
      active_window: { title: "Other" },
    });
    expect(record).toMatchObject({ action: "press", status: "not_applied" });
    expect(await complaint(vista, "windows", { action: "focus", hwnd: own.hwnd, expected_pid: 1 })).toContain(
      "List the windows",
    );

    // A window manager that stands still grants no focus.
    process.kill(stage.desktop.pids.windowManager, "SIGSTOP");
    const focus = { action: "focus", hwnd: own.hwnd, expected_pid: own.pid };
    const denied = await blocks(vista, "windows", focus).finally(() =>
      process.kill(stage.desktop.pids.windowManager, "SIGCONT"),
    );
    expect(denied).toMatchObject([
      { status: "focus_denied", focused: false, requested_hwnd: own.hwnd },
      { status: "focus_denied" },
      { mimeType: "image/jpeg" },
    ]);
    expect(await blocks(vista, "windows", focus)).toMatchObject([
      { focused: true, focused_window: { active: true } },
      { action: "focus_window" },
      {},
    ]);
    expect((await fixture.state()).keys).toEqual([]);
    await canvas.stop();
  });

  it("clicks, types and presses keys", async () => {
    const point = await pointOf("Count");
    const record = await play({ action: "double_click", ...point, expected_hwnd: own.hwnd, expected_pid: own.pid });
    expect(record).toMatchObject({ action: "double_click", ...point });
    expect(JSON.stringify(record.diff)).toContain("Counted 2");
    await play({ action: "click", ...(await pointOf("Name")) });
    await play({ action: "type", text: "wrong" });
    expect(await play({ action: "hotkey", keys: ["ctrlleft", "a"] })).toMatchObject({ keys: ["ctrlleft", "a"] });
    expect(await play({ action: "type", text: "Zoë 日本" })).toMatchObject({ text_length: 6 });
    await play({ action: "click", ...(await pointOf("Password")) });
    for (const secret of [await play({ action: "type", text: "hunter" }), await play({ action: "press", keys: ["2"] })])
      expect([secret.text_length, secret.keys]).toEqual([undefined, undefined]);
    await expect.poll(() => fixture.state()).toMatchObject({ count: 2, name: "Zoë 日本", password: "hunter2" });
    expect(readFileSync(join(sessionIn(workspace, "v"), "history.jsonl"), "utf8")).not.toMatch(/wrong|Zoë|hunter/);
  });

  it("drags, and scrolls where the pointer is", async () => {
    const { x, y } = await pointOf("Canvas");
    await play({ action: "drag", x, y, to_x: x + 40, to_y: y + 10, button: "right" });
    const [down, up] = (await fixture.state()).pointer.filter(({ type }) => type !== "move");
    expect([down.button, up.x - down.x, up.y - down.y]).toEqual([3, 40, 10]);
    await play({ action: "move", ...(await pointOf("Item 2")), seconds: 0.1 });
    await play({ action: "scroll", scroll: -3, x, y });
    await expect.poll(async () => (await fixture.state()).scroll).toBeGreaterThan(0);
    expect(await play({ action: "wait" })).toMatchObject({ action: "wait" });
  });

  it("refuses bad arguments, and input while the pointer is in any corner", async () => {
    const click = { action: "click", ...(await pointOf("Count")) };
    const wrong = [
      { x: 1920 },
      { y: undefined },
      { expected_pid: 1 },
      { action: "drag" },
      { action: "press", keys: ["a", "b"] },
      { x: 1919, y: 0 },
    ];
    for (const args of wrong)
      expect(await complaint(vista, "play", { ...click, ...args })).not.toContain("may have been sent");
    for (const corner of [
      [0, 0],
      [1919, 0],
      [0, 1079],
      [1919, 1079],
    ]) {
      await stage.xdotool("mousemove", ...corner);
      expect(await complaint(vista, "play", click)).toContain("corner");
    }
    await ask(vista, "observe");
    await stage.xdotool("mousemove", 5, 5);
    expect((await fixture.state()).count).toBe(0);
  });

  it("blanks an ignored application in the frame, and withholds its title", async () => {
    const { app } = (await waitFor(stage.client, { window: "Fixture" })).data.window;
    const wary = await stage.product.connect({
      args: ["--tools", "vista", "--workspace", workspace],
      env: { DESKWATCH_IGNORE: app },
    });
    const { turn, active_window } = await ask(wary, "observe");
    expect(active_window.title).toBe("");
    const { rgb } = await ask(wary, "read_pixels", { turn, region: active_window.bounds });
    expect(new Set(rgb.flat(2))).toEqual(new Set([0]));
  });
});

it("gives a read-only connection its pictures in every toolset, and writes no file", async () => {
  const workspace = newWorkspace();
  const connect = (tools: string) =>
    stage.product.connect({ args: ["--read-only", "--tools", tools, "--workspace", workspace] });
  const not_written = expect.stringContaining("read-only");
  expect(JSON.parse((await ok(await connect("core,memory"), "shot")).text)).toMatchObject({
    not_archived: not_written,
  });
  expect(await blocks(await connect("vista"), "observe")).toMatchObject([
    { turn: null, not_archived: not_written },
    { mimeType: "image/jpeg" },
  ]);
  const { id } = (await ok(stage.client, "map", { window: "Fixture" })).data.window;
  expect(await blocks(await connect("cvision"), "capture_window", { window_id: id })).toMatchObject([
    { path: null, not_saved: not_written },
    { mimeType: "image/png" },
  ]);
  expect(readdirSync(workspace)).toEqual([]);
  expect(readdirSync(join(stage.product.home, "state"))).not.toContain("captures");
});
