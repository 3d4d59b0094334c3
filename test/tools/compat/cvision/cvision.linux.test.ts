import { join } from "node:path";
import { fileURLToPath } from "node:url";
import sharp from "sharp";
import { beforeAll, expect, it } from "vitest";
import type { Rect } from "../../../../streams/model.js";
import { activeTitle, cover, type Scene } from "../../../engine/pipeline/background/scene.js";
import type { Fixture } from "../../../support/fixture.js";
import type { Connection } from "../../../support/product.js";
import { elementNamed, ok, refused } from "../../../support/results.js";
import { useLinuxStage } from "../../../support/stage.js";

const stage = useLinuxStage();
const scene = {} as Scene;
let client: Connection;
let form: Rect & { id: string; title: string };
const ask = async (tool: string, args: object) => JSON.parse((await ok(client, tool, { ...args })).text);

/** The middle of an element, from the window's corner. */
async function place(name: string, window = form) {
  const { rect } = await elementNamed(stage.client, name, { window: window.title, rects: true });
  return { x: rect.x + (rect.width >> 1) - window.x, y: rect.y + (rect.height >> 1) - window.y };
}

beforeAll(async () => {
  scene.client = stage.client;
  scene.form = await stage.open("gtk3", "Form");
  scene.editor = await stage.open("gtk3", "Editor");
  await cover(scene);
  client = await stage.product.connect({ args: ["--tools", "cvision"] });
  [form] = await ask("list_windows", { filter_title: "FOR" });
});

it("lists a window with its X id", async () => {
  const id = Number(await stage.xdotool("search", "--name", "^Form$"));
  expect(form).toMatchObject({ id: `0x${id.toString(16)}`, title: "Form", pid: (scene.form as Fixture).pid });
  expect(form).toHaveProperty("process_name", expect.stringContaining("gtk3"));
  expect(await ask("list_windows", {})).toHaveLength(2);
});

it("saves a covered window's own pixels, where window_click aims", async () => {
  await ok(stage.client, "windows", { action: "move", window: "Editor", x: form.x + 200, y: form.y - 150 });
  const { x, y } = await place("Canvas");
  const output_path = join(stage.desktop.dir, "new folder", "form.png");
  for (const args of [{ output_path }, {}]) {
    const saved = await ask("capture_window", { window_id: form.id, ...args });
    expect(saved).toMatchObject({
      width: form.width,
      height: form.height,
      path: args.output_path ?? expect.any(String),
    });
    const pixel = await sharp(saved.path).extract({ left: x, top: y, width: 1, height: 1 }).raw().toBuffer();
    expect([...pixel]).toEqual([0x20, 0x60, 0xc0]);
  }
});

it("clicks, types and presses keys in the background", async () => {
  await ask("window_click", { window_id: form.id, ...(await place("Name")) });
  await ask("window_type", { window_id: "Form", text: "old" });
  await ask("window_send_key", { window_id: form.id, key: "a", modifiers: ["ctrl"] });
  await ask("window_type", { window_id: form.id, text: "Zoë!" });
  for (const key of ["BackSpace", "Enter"]) await ask("window_send_key", { window_id: form.id, key });
  const { changes } = await ask("window_click", { window_id: form.id, ...(await place("Count")), clicks: 2 });
  expect(changes.join()).toContain("Counted 2");
  expect(await scene.form.state()).toMatchObject({ name: "Zoë", submits: 1, count: 2 });
  expect(await activeTitle(stage.client)).toBe("Editor");
});

it.each([
  ["window_click", { x: 5000, y: 5 }, "invalid"],
  ["window_click", { x: 50, y: 50, window_id: "0xdead" }, "not_found"],
  ["window_send_key", { key: "a b" }, "invalid"],
  ["capture_window", { output_path: "notes.txt" }, "invalid"],
])("refuses %s with %j", async (tool, args, code) => {
  expect(await refused(client, tool, { window_id: form.id, ...args })).toMatchObject({ code });
});

it("launches a command line on an isolated desktop, and works there", async () => {
  const script = fileURLToPath(new URL("../../../fixtures/gtk3.py", import.meta.url));
  // The fixture ends with its input.
  const command = `sh -c 'sleep 600 | /usr/bin/python3 -B "$0" "Far away"' '${script}'`;
  const { window } = await ask("launch_isolated_app", { command, width: 1000, height: 800 });
  expect(await ask("list_windows", { filter_title: "far" })).toMatchObject([
    { id: window.id, desktop: window.desktop },
  ]);
  const { changes } = await ask("window_click", { window_id: window.id, ...(await place("Count", window)) });
  expect(changes.join()).toContain("Counted 1");
  expect(await activeTitle(stage.client)).toBe("Editor");
});
