/** The largest desktop and window, under the cap of limits.linux.test.ts. */
import { fileURLToPath } from "node:url";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { type PrivateDesktop, startPrivateDesktop } from "../../adapters/private-desktop/index.js";
import { speak } from "../support/fixture.js";
import { CAPPED, type Connection, type Product, startProduct } from "../support/product.js";
import { ok, ourPids, waitFor } from "../support/results.js";

const SHEET = fileURLToPath(new URL("../fixtures/sheet.py", import.meta.url));
let desktop: PrivateDesktop;
let product: Product;
let client: Connection;
let sheet: Awaited<ReturnType<typeof speak>>;
let hwnd: number;
let pids: number[];
const sizeOf = ({ image }) => [16, 20].map((at) => image.data.readUInt32BE(at));

beforeAll(async () => {
  desktop = await startPrivateDesktop({ width: 8192, height: 8192 });
  product = await startProduct({ env: desktop.env, config: { tools: "core,mimo-desktop" }, command: CAPPED });
  client = await product.connect();
  const env = { PYTHONDONTWRITEBYTECODE: "1" };
  sheet = await speak(desktop.spawn("/usr/bin/python3", [SHEET, "Sheet"], { stdio: "pipe", env }));
  hwnd = Number((await waitFor(client, { window: "Sheet", state: "focused" })).data.window.id);
  await ok(client, "windows", { action: "move", window: "Sheet", x: 0, y: 0, width: 8000, height: 8000 });
  pids = await ourPids(client);
});
afterEach(async () => expect(await ourPids(client)).toEqual(pids));
afterAll(async () => {
  await product?.stop();
  await desktop?.stop();
});

it("takes a shot of 8,192 × 8,192", async () => {
  expect(sizeOf(await ok(client, "shot", { screen: true, format: "png", max_width: 8192 }))).toEqual([8192, 8192]);
});

it("observes a window of 64 million pixels", async () => {
  const result = await ok(client, "desktop_observe", { hwnd });
  const { width, height } = JSON.parse(result.text).window.client;
  expect(sizeOf(result)).toEqual([width, height]);
  expect(Math.min(width, height)).toBeGreaterThan(7900);
});

it("refuses what would not fit a result, when all of it is noise", async () => {
  await sheet.send("noise");
  const shot = await client.call("shot", { screen: true, format: "png", max_width: 8192 });
  expect(shot.error).toMatchObject({ code: "invalid", message: expect.stringContaining("Lower max_width") });
  expect((await client.call("desktop_observe", { hwnd })).text).toContain("even in 256 colours");
});

it("reduces a smaller window of noise to 256 colours", async () => {
  await ok(client, "windows", { action: "move", window: "Sheet", width: 2000, height: 1500 });
  await sheet.send("noise");
  expect(JSON.parse((await ok(client, "desktop_observe", { hwnd })).text).notes).toEqual([
    expect.stringContaining("256 colours"),
  ]);
});

it("refuses a window of more than 64 million pixels", async () => {
  await ok(client, "windows", { action: "move", window: "Sheet", width: 8001, height: 8000 });
  expect((await client.call("desktop_observe", { hwnd })).text).toContain("too large to capture");
});
