import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, beforeAll, onTestFinished, vi } from "vitest";
import { startPrivateDesktop } from "../../../adapters/private-desktop/index.js";
import { Connection } from "../../../adapters/x11/connection.js";
import { open } from "../../../adapters/x11/index.js";

export const signal = new AbortController().signal;
export const context = () => ({ log: { error() {}, warn() {}, info() {}, debug() {} }, fail: vi.fn() });
export const until = (check) => vi.waitUntil(check, { timeout: 30_000, interval: 20 });

/** A private desktop with the adapter open on it, and `x`, a connection for playing other programs. */
export async function startRig() {
  const desktop = await startPrivateDesktop({ width: 1280, height: 900, accessibility: false });
  vi.stubEnv("DISPLAY", desktop.env.DISPLAY);
  vi.stubEnv("XAUTHORITY", desktop.env.XAUTHORITY);
  const { log, fail } = context();
  const { ports, close } = await open({ log, fail });
  const x = await Connection.open(context());
  const list = () => ports.windows.list(signal);
  const find = (title) => until(async () => (await list()).windows.find((window) => window.title.startsWith(title)));
  async function focus(title) {
    const { id } = await find(title);
    await ports.windows.activate(id, signal);
    await until(async () => (await list()).active === id);
    return id;
  }
  return {
    ...ports,
    desktop,
    fail,
    x,
    list,
    find,
    focus,
    /** Waits until the fixture's Name field takes keys: a browser drops those that come before its page is drawn. */
    async focusName(app) {
      const id = await focus(app.title);
      await app.send("reset");
      await until(async () => {
        await ports.input.text("x", id, signal);
        await ports.windows.ping(id, signal);
        return (await app.state()).name;
      });
      return id;
    },
    async click(point, button = "left") {
      await ports.input.move(point, signal);
      for (const down of [true, false]) await ports.input.button(button, down, signal);
    },
    async press(...keys) {
      const last = keys.pop();
      for (const key of keys) await ports.input.key(key, true, signal);
      await ports.input.tap(last, signal);
      for (const key of keys.reverse()) await ports.input.key(key, false, signal);
    },
    run: async (command, ...args) =>
      (await promisify(execFile)(command, args, { env: desktop.env, maxBuffer: 1 << 27 })).stdout,
    /** A program that ends with the test. */
    spawn(command, args, options?) {
      const child = desktop.spawn(command, args, options);
      onTestFinished(() => void child.kill("SIGKILL"));
      return child;
    },
    /** A bare window, shown until the test ends. */
    async show({ x: left, y, width, height }, values, properties = {}) {
      const id = x.client.AllocID();
      x.tell("CreateWindow", id, x.root, left, y, width, height, 0, 0, 1, 0, values);
      for (const [name, value] of Object.entries(properties)) {
        const [type, bits] = Array.isArray(value) ? [x.atoms.ATOM, 32] : [x.atoms.UTF8_STRING, 8];
        x.tell("ChangeProperty", 0, id, x.atoms[name], type, bits, bits === 8 ? Buffer.from(value) : value);
      }
      await x.ask("MapWindow", id);
      onTestFinished(() => x.ask("DestroyWindow", id).catch(() => {}));
      return id;
    },
    async stop() {
      await close();
      x.close();
      await desktop.stop();
    },
  };
}

/** One rig for all tests of a file. */
export function useRig() {
  const rig = {} as Awaited<ReturnType<typeof startRig>>;
  beforeAll(async () => void Object.assign(rig, await startRig()));
  afterAll(() => rig.stop());
  return rig;
}

export function colourAt({ rect, data }, { x, y }) {
  const at = ((y - rect.y) * rect.width + x - rect.x) * 3;
  return (data[at] << 16) | (data[at + 1] << 8) | data[at + 2];
}

/** The screen position of each pixel of one colour. */
export function pixelsOf(bitmap, colour) {
  const { rect } = bitmap;
  const found = [];
  for (let y = rect.y; y < rect.y + rect.height; y++) {
    for (let x = rect.x; x < rect.x + rect.width; x++) if (colourAt(bitmap, { x, y }) === colour) found.push({ x, y });
  }
  return found;
}

export const CANVAS = 0x2060c0;
export const findCanvas = (bitmap) => pixelsOf(bitmap, CANVAS)[0];
