import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import sharp from "sharp";
import { beforeAll, describe, expect, it } from "vitest";
import type { Window } from "../../../../streams/model.js";
import type { Connection } from "../../../support/product.js";
import { elementNamed, ok, refused, waitFor } from "../../../support/results.js";
import { runningOf } from "../../../support/windows.js";
import { useWindowsStage } from "../../../support/windows-stage.js";
import { buildProgram } from "../../../support/wine/fixture.js";
import {
  clickCanvas,
  cover,
  fillCoveredForm,
  holdBack,
  type Scene,
  scrollList,
  whileTyping,
  workGently,
} from "./scene.js";

// Longer than it takes a loaded machine to start the next xdotool.
const stage = useWindowsStage({ give_way_ms: 1500 }, { managed: true });

/** The person is played by xdotool under Wine, and by Windows Forms on Windows itself. */
async function asPerson(xdotool: string[], forms: string): Promise<string> {
  const { rig } = stage;
  if (rig.desktop) return (await promisify(execFile)("xdotool", xdotool, { env: rig.desktop.env })).stdout;
  return rig.run("powershell", ["-NoProfile", "-Command", `Add-Type -AssemblyName System.Windows.Forms; ${forms}`]);
}

const scene = {
  type: (text) => asPerson(["type", "--delay", "30", text], `[Windows.Forms.SendKeys]::SendWait('${text}')`),
  pointer: async () =>
    (await asPerson(["getmouselocation"], "[Windows.Forms.Cursor]::Position.ToString()")).split(" ", 2),
} as Scene;

beforeAll(async () => {
  scene.client = stage.client;
  scene.form = await stage.open("Form");
  scene.editor = await stage.open("Editor");
  await cover(scene);
});

it("types into the field that an inactive window last had the focus in", async () => {
  await whileTyping(scene, async () => {
    await ok(stage.client, "type", { window: "Form", route: "background", text: "Ada" });
  });
  expect((await scene.form.state()).name).toBe("Ada");
});

it("fills and sends a covered form while the person types", () => fillCoveredForm(scene));
it("clicks at the right place, with modifiers", () => clickCanvas(scene));
it("scrolls", () => scrollList(scene));
it("works by auto where real input is forbidden", async () =>
  workGently(scene, await stage.product.connect({ env: { DESKWATCH_ALLOW_FOREGROUND: "false" } })));
it("gets no real input while the person types", async () => {
  await cover(scene);
  await holdBack(scene);
});

describe("an isolated desktop", () => {
  let window: Window;
  let report: string;
  let cvision: Connection;
  let before: string[];
  const state = () => JSON.parse(readFileSync(report, "utf8").split("\n").at(-2) as string);
  const call = (tool: string, args = {}) => ok(stage.client, tool, { window: window.id, ...args });
  const desktops = async () => (await ok(stage.client, "status")).data.desktops;
  const started = async () => (await runningOf(stage.rig, "node|fixture")).filter((each) => !before.includes(each));

  beforeAll(async () => {
    const { rig, client } = stage;
    report = join(rig.dir, "unseen.jsonl");
    await scene.form.send("reset");
    cvision = await stage.product.connect({ args: ["--tools", "cvision"] });
    before = await runningOf(rig, "node|fixture");
    const launch = { command: rig.path(await buildProgram("fixture")), args: ["Unseen", rig.path(report)] };
    const { data, text } = await client.call("launch", { ...launch, isolated: true }, { timeout: 180_000 });
    expect(data, text).toMatchObject({ window: { title: "Unseen" } });
    window = data.window;
    await waitFor(client, { window: window.id, target: 'button "Count"' });
  });

  it("has its window marked, and none of the person's", async () => {
    const { windows } = (await ok(stage.client, "windows")).data;
    const marked = windows.filter((each: Window) => each.desktop || each.pid === window.pid);
    expect(marked).toMatchObject([{ id: window.id, desktop: "d1" }]);
    expect((await call("map")).text).toMatch(/\(desktop d1\).*checkbox "Agree"/s);
  });

  it("is clicked and typed into by auto, and never by real input", async () => {
    await call("click", { target: 'button "Count"' });
    expect((await call("click", { target: "Item 2" })).data.route).toBe("background");
    await call("type", { target: "Name", text: "unseen 你好", submit: true });
    await expect.poll(state).toMatchObject({ count: 1, item: "Item 2", name: "unseen 你好", submits: 1 });
    const real = await refused(stage.client, "click", { window: window.id, target: "Agree", route: "foreground" });
    expect(real).toMatchObject({ delivered: "no", message: expect.stringContaining("isolated desktop") });
    expect(await refused(stage.client, "clipboard")).toMatchObject({ code: "unsupported" });
    expect(await scene.form.state()).toMatchObject({ count: 0, name: "" });
  });

  it("shows its window in a shot", async () => {
    const { rect } = await elementNamed(stage.client, "Canvas", { window: window.id, rects: true });
    const { text, image } = await call("shot", { format: "png" });
    const { region } = JSON.parse(text);
    const place = { left: rect.x + 20 - region.x, top: rect.y + 20 - region.y, width: 1, height: 1 };
    expect((await sharp(image?.data).extract(place).raw().toBuffer()).toString("hex")).toBe("2060c0");
  });

  it("takes cvision's calls", async () => {
    const [listed] = JSON.parse((await ok(cvision, "list_windows", { filter_title: "unseen" })).text);
    const { rect } = await elementNamed(stage.client, "Agree", { window: window.id, rects: true });
    await ok(cvision, "window_click", { window_id: listed.id, x: rect.x + 8 - listed.x, y: rect.y + 8 - listed.y });
    await expect.poll(state).toMatchObject({ agree: true });
  });

  it("leaves nothing running once its window has closed", async () => {
    // The holder, two helpers with their ushers, and the program.
    expect((await started()).length).toBeGreaterThanOrEqual(6);
    await call("windows", { action: "close" });
    await expect.poll(desktops).toEqual([]);
    await expect.poll(started, { timeout: 60_000 }).toEqual([]);
  });
});
