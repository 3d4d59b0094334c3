import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import type { Point } from "../../../streams/model.js";
import type { Bitmap, Key, Ports, WindowInfo } from "../../../streams/ports.js";
import { NEVER_ABORTED } from "../../../streams/wait.js";
import { startWindows, type WindowsRig, type WineOptions } from "../../support/windows.js";
import { type Bridge, openAdapter } from "../../support/wine/bridge.js";
import { startProgram, type WindowsProgram } from "../../support/wine/fixture.js";

export const go = NEVER_ABORTED;
export const ADAPTER = "adapters/win32/index.js";
/** Tests that change the whole desktop's settings run only where that desktop is their own. */
export const PRIVATE_DESKTOP = process.platform !== "win32";
/** Where the fixture's canvas lies in its client area. */
export const CANVAS = { x: 400, y: 10, width: 290, height: 150 };

export function colourAt({ rect, data }: Bitmap, { x, y }: Point) {
  const at = ((y - rect.y) * rect.width + x - rect.x) * 3;
  return `#${Buffer.from(data.subarray(at, at + 3)).toString("hex")}`;
}

/** The adapter, and for each test a new, active fixture. After each test, no handle may be left. */
export function useScene(options?: WineOptions) {
  const programs: WindowsProgram[] = [];
  const scene = {
    ...({} as Ports & { rig: WindowsRig; bridge: Bridge<Ports>; fixture: WindowsProgram; window: WindowInfo }),
    async start(name: string, ...args: string[]) {
      programs.push(await startProgram(scene.rig, name, ...args));
      return programs[programs.length - 1];
    },
    find: async (title: string) => (await scene.windows.list(go)).windows.find((window) => window.title === title),
    async shown(title: string) {
      await expect.poll(() => scene.find(title)).toBeDefined();
      return (await scene.find(title)) as WindowInfo;
    },
    async focus(title: string) {
      const window = await scene.shown(title);
      await scene.windows.activate(window.id, go);
      await expect.poll(async () => (await scene.windows.list(go)).active).toBe(window.id);
      return scene.shown(title);
    },
    async chord(...keys: Key[]) {
      for (const key of keys) await scene.input.key(key, true, go);
      for (const key of keys.reverse()) await scene.input.key(key, false, go);
    },
    async click(x: number, y: number, button: "left" | "middle" | "right" = "left") {
      await scene.input.move(scene.inClient(x, y), go);
      for (const down of [true, false]) await scene.input.button(button, down, go);
    },
    inClient: (x: number, y: number) => ({ x: scene.window.client.x + x, y: scene.window.client.y + y }),
    expectState: (wanted: object) => expect.poll(() => scene.fixture.state()).toMatchObject(wanted),
  };
  beforeAll(async () => {
    scene.rig = await startWindows(options);
    scene.bridge = await openAdapter(scene.rig, ADAPTER);
    const { windows, input, background, capture, clipboard } = scene.bridge.ports;
    Object.assign(scene, { windows, input, background, capture, clipboard });
  });
  beforeEach(async () => {
    scene.fixture = await scene.start("fixture", "Fixture é日本");
    scene.window = await scene.focus("Fixture é日本");
  });
  afterEach(async () => {
    await Promise.all(programs.splice(0).map((program) => program.stop()));
    const ours = async () => (await scene.windows.list(go)).windows.filter(({ app }) => /fixture|neighbour/.test(app));
    await expect.poll(ours).toEqual([]);
    await expect.poll(() => scene.bridge.call("adapters/win32/ffi/scope.js", "heldCount")).toBe(0);
  });
  afterAll(async () => {
    try {
      await scene.bridge?.close();
    } finally {
      await scene.rig?.stop();
    }
  });
  return scene;
}
