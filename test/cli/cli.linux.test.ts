import { existsSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { afterAll, beforeAll, expect, it } from "vitest";
import { type PrivateDesktop, startPrivateDesktop } from "../../adapters/private-desktop/index.js";
import { isAlive } from "../../src/base/home.js";
import { type Product, startProduct } from "../support/product.js";

let desktop: PrivateDesktop;
let product: Product;
beforeAll(async () => {
  desktop = await startPrivateDesktop();
  // The default folders, which the private desktop's XDG variables keep apart from the user's.
  const own = { XDG_CONFIG_HOME: join(desktop.dir, "conf"), XDG_STATE_HOME: join(desktop.dir, "kept") };
  product = await startProduct({ env: { ...desktop.env, ...own, DESKWATCH_HOME: undefined } });
  desktop.spawn("galculator", []);
  await product.cli(["call", "wait_for", '{"window": "galculator", "target": "7", "timeout_s": 50}']);
});
afterAll(async () => {
  await product?.stop();
  await desktop?.stop();
});

const json = async (args: string[], env = {}) => JSON.parse((await product.cli([...args, "--json"], { env })).stdout);

it("maps a window and saves its picture", async () => {
  const { elements } = await json(["map", "--window", "galculator", "--query", "7", "--limit", "1"]);
  expect(elements).toMatchObject([{ role: "button", name: "7" }]);
  const out = join(product.home, "a picture.PNG");
  expect((await product.cli(["shot", "--out", out, "--window", "galculator", "--width", "100"])).code).toBe(0);
  expect(await sharp(out).metadata()).toMatchObject({ format: "png", width: 100 });
});

it("draws a mark on what can be acted on", async () => {
  const [{ rect }] = (await json(["call", "map", '{"window": "galculator", "query": "button 7", "rects": true}']))
    .elements;
  const out = join(product.home, "marks.png");
  const { region } = JSON.parse(
    (await product.cli(["shot", "--out", out, "--window", "galculator", "--marks"])).stdout,
  );
  const edge = { left: rect.x - region.x, top: rect.y - region.y + rect.height - 3, width: 1, height: 1 };
  expect((await sharp(out).extract(edge).raw().toBuffer()).toString("hex")).toBe("e6007e");
});

it("finds the running daemon from an environment that names no desktop", async () => {
  const { daemon } = await json(["status"]);
  const stripped = { DISPLAY: undefined, XAUTHORITY: undefined, DBUS_SESSION_BUS_ADDRESS: undefined };
  expect((await json(["status"], stripped)).daemon.pid).toBe(daemon.pid);
  expect(existsSync(join(desktop.dir, "kept", "deskwatch", "deskwatch.log"))).toBe(true);
});

it("leaves no process after stop", async () => {
  const { daemon, helpers } = await json(["status"]);
  const pids = [daemon, ...helpers].map(({ pid }) => pid);
  expect(pids.filter(isAlive)).toHaveLength(3);
  await product.cli(["stop"]);
  expect(pids.filter(isAlive)).toEqual([]);
});
