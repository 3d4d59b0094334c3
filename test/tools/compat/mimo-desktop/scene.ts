/** What the suites of this folder need of a platform, and how they call the toolset. */
import sharp from "sharp";
import { expect } from "vitest";
import type { Speaker } from "../../../support/fixture.js";
import type { Connection, Product } from "../../../support/product.js";

export const CONFIG = { tools: "core,mimo-desktop", away_s: 2 };

export interface Opened extends Speaker {
  stop(): Promise<void>;
}

export interface Scene {
  stage: { product: Product; client: Connection };
  /** The fixture application, titled `Fixture`. */
  app: Opened;
  /** A program of drop.py's kind. */
  openDrop(title: string, x: number, y: number): Promise<Opened>;
  /** Plays the person. Tests that use it need an X server, which Wine has and Windows doesn't. */
  xdotool(...args: (string | number)[]): Promise<unknown>;
  /** That server's variables. */
  display(): Record<string, string>;
  /** A path of this machine as the product writes it, and back. */
  path(file: string): string;
  local(path: string): string;
  /** Puts the stand-in program and its shortcut into a folder. The shortcut gives it the title `Two words`. */
  install(folder: string): Promise<{ executable: string; shortcut: string }>;
  /** Has the stand-in, started without its shortcut, ignore a request to end. */
  deafen(pid: number): void;
}

export async function call(client: Connection, tool: string, args = {}) {
  const { text, isError, image } = await client.call(tool, args);
  const result = JSON.parse(text);
  expect(isError).toBe(result.ok === false);
  return image ? { ...result, png: image.data } : result;
}

/** The `desktop_*` tools, by the rest of their names. */
export function desktopOf(scene: Scene, client = () => scene.stage.client) {
  const attempt = (tool: string, args = {}) => call(client(), `desktop_${tool}`, args);
  const must = async (tool: string, args = {}) => {
    const result = await attempt(tool, args);
    expect(result, `${tool}: ${result.error ?? result.note}`).toMatchObject({
      ok: true,
      elapsed_ms: expect.any(Number),
    });
    return result;
  };
  const find = async (title_contains: string) =>
    (await must("wait_for", { condition: "window_visible", title_contains, timeout_ms: 30_000 })).window;
  const observe = async (title = "Fixture", more = {}) =>
    (await must("observe", { hwnd: (await find(title)).hwnd, focus: true, ...more })).observation_id;
  /** Inspects the fixture, and gives an element's address and its corner in the picture. */
  const element = async (name: string) => {
    const seen = await must("inspect", { hwnd: (await find("Fixture")).hwnd, focus: true });
    const row = seen.elements.findLast((each) => each.name === name);
    const at = { observation_id: seen.observation_id, element_index: row.element_index };
    return { at, row, x: row.rect[0] - seen.window.client.x, y: row.rect[1] - seen.window.client.y, seen };
  };
  return { attempt, must, find, observe, element };
}

export async function pixelsOf(png: Buffer) {
  const { data, info } = await sharp(png).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  return { ...info, at: (x: number, y: number) => data.readUIntBE((y * info.width + x) * 3, 3) };
}
