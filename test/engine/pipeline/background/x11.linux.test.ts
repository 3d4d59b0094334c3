import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { Fixture, Toolkit } from "../../../support/fixture.js";
import type { Connection } from "../../../support/product.js";
import { ok, refused, waitFor } from "../../../support/results.js";
import { useLinuxStage } from "../../../support/stage.js";
import {
  activeTitle,
  clickCanvas,
  cover,
  fillCoveredForm,
  giveWay,
  type Scene,
  scrollList,
  workGently,
} from "./scene.js";

// Longer than it takes a loaded machine to start the next xdotool.
const stage = useLinuxStage({ give_way_ms: 1500 });
const scene = {
  type: (text) => stage.xdotool("type", "--delay", 30, text),
  pointer: async () => (await stage.xdotool("getmouselocation")).split(" ", 2),
} as Scene;
const behind = { window: "Form", route: "background" };
let gentle: Connection;

beforeAll(async () => {
  scene.client = stage.client;
  scene.editor = await stage.open("gtk3", "Editor");
  gentle = await stage.product.connect({ env: { DESKWATCH_ALLOW_FOREGROUND: "false" } });
});

function useForm(toolkit: Toolkit) {
  let form: Fixture;
  beforeAll(async () => {
    scene.form = form = await stage.open(toolkit, "Form");
    await cover(scene);
  });
  afterAll(async () => {
    await form.stop();
    await waitFor(stage.client, { window: "Form", state: "absent" });
  });
}

describe.each(["gtk3", "qt", "chromium"] as const)("a covered form in %s", (toolkit) => {
  useForm(toolkit);

  it("is filled and sent while the person types", () => fillCoveredForm(scene));
  it("gets a click at the right place, with its modifiers", () => clickCanvas(scene));
  it("is worked by auto where real input is forbidden", () => workGently(scene, gentle));

  if (toolkit === "qt") {
    it("refuses the wheel, which Qt ignores", async () => {
      const error = await refused(stage.client, "scroll", { ...behind, target: 'list "Items"' });
      expect(error).toMatchObject({ code: "unsupported", delivered: "no", routes: ["foreground"] });
    });

    it("hands back the focus that a dialog takes", async () => {
      await ok(stage.client, "click", { ...behind, target: "Open dialog" });
      await expect.poll(() => activeTitle(stage.client)).toBe("Editor");
      await ok(stage.client, "click", { window: "Question", route: "background", target: 'button "OK"' });
      await expect.poll(async () => (await scene.form.state()).answer).toBe("ok");
    });
  } else it("scrolls", () => scrollList(scene));

  if (toolkit === "gtk3") {
    it("refuses a click that would open a list, and one on the frame", async () => {
      const error = await refused(stage.client, "click", { ...behind, target: 'combobox "Colour"' });
      expect(error).toMatchObject({ delivered: "no", message: expect.stringContaining("take the keyboard") });
      const { x, y } = (await ok(stage.client, "map", { window: "Form" })).data.window.rect;
      const onTitle = await refused(stage.client, "click", { ...behind, x: x + 100, y: y + 5 });
      expect(onTitle).toMatchObject({ code: "invalid", delivered: "no" });
    });

    it("gets real input only once the person pauses", async () => {
      await cover(scene);
      await giveWay(scene);
    });
  }
});

describe("GTK 4", () => {
  useForm("gtk4");

  it("is refused before anything is sent, with the routes that work", async () => {
    const before = await scene.form.state();
    for (const [tool, args, routes] of [
      ["click", { target: 'button "Count"' }, ["pattern", "foreground"]],
      ["type", { target: "Name", text: "a" }, ["pattern", "foreground"]],
      ["press", { keys: "a" }, ["foreground"]],
      ["scroll", {}, ["foreground"]],
    ] as const) {
      const error = await refused(stage.client, tool, { ...behind, ...args });
      expect(error).toMatchObject({ code: "unsupported", delivered: "no", routes });
      expect(error.message).toContain("GTK 4 would ignore it");
    }
    const halfDone = await refused(gentle, "type", { window: "Form", target: "Name", text: "a", submit: true });
    expect(halfDone).toMatchObject({ delivered: "no", message: expect.stringContaining("allow_foreground") });
    expect(await scene.form.state()).toEqual(before);
  });

  it("is still worked by pattern where real input is forbidden", async () => {
    await ok(gentle, "type", { window: "Form", target: "Name", text: "Ada" });
    await ok(gentle, "click", { window: "Form", target: "Item 2" });
    expect(await scene.form.state()).toMatchObject({ name: "Ada" });
  });
});

it("sends xterm clicks and the wheel, and refuses keys", async () => {
  const file = join(stage.desktop.dir, "xterm-input");
  // With mouse reporting on, it passes the buttons to its program. The title says when that is ready.
  const script = `stty raw; exec 3>"$0"; printf '\\033[?1000h\\033]2;Term\\007'; cat >&3`;
  stage.desktop.spawn("xterm", ["-T", "Starting", "-e", "sh", "-c", script, file]);
  await waitFor(stage.client, { window: "Term" });
  await expect.poll(() => activeTitle(stage.client)).toBe("Term");
  const { x, y } = (await ok(stage.client, "status")).data.active_window.rect;
  await ok(stage.client, "windows", { action: "focus", window: "Editor" });
  const term = { window: "Term", route: "background" };
  expect(await refused(stage.client, "type", { ...term, text: "ls" })).toMatchObject({ routes: ["foreground"] });
  await ok(stage.client, "click", { ...term, x: x + 100, y: y + 100 });
  await ok(stage.client, "scroll", { ...term, ticks: 1 });
  const buttons = () => [...readFileSync(file, "latin1").matchAll(/\[M(.)/g)].map(([, code]) => code);
  await expect.poll(buttons).toEqual([" ", "#", "a"]);
  expect(await activeTitle(stage.client)).toBe("Editor");
});
