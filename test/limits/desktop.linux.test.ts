/** Each stated limit, at it and past it, with the daemon and its helpers under a cap on memory. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { StandInMimo } from "../../adapters/mimo/stand-in.js";
import { type PrivateDesktop, startPrivateDesktop } from "../../adapters/private-desktop/index.js";
import { settingsSchema } from "../../src/base/config/settings.js";
import { locate } from "../../src/base/home.js";
import { plainSchema } from "../../src/base/values/json-schema.js";
import { DaemonClient } from "../../src/client/client.js";
import { type Fixture, startFixture } from "../support/fixture.js";
import { CAP, CAPPED, type Connection, MIB, type Product, startProduct } from "../support/product.js";
import { cursorNow, ok, ourPids, waitFor } from "../support/results.js";

const window = "Fixture";

/** Every number that has a greatest value, at that. */
const config = Object.fromEntries(
  Object.entries(plainSchema(settingsSchema).properties).flatMap(([name, { maximum }]) =>
    maximum && name !== "give_way_ms" ? [[name, maximum]] : [],
  ),
);

let desktop: PrivateDesktop;
let product: Product;
let client: Connection;
let fixture: Fixture;
let pids: number[];
const dial = async (options = {}, env = {}) => {
  const dialled = await DaemonClient.connect(options, locate({ ...product.server().env, ...env }));
  onTestFinished(() => dialled.close());
  return dialled;
};

beforeAll(async () => {
  desktop = await startPrivateDesktop();
  product = await startProduct({ env: desktop.env, config, command: CAPPED });
  [client, fixture] = await Promise.all([product.connect(), startFixture(desktop, "gtk3")]);
  await waitFor(client, { window, target: 'button "Count"' });
  pids = await ourPids(client);
  for (const pid of pids) expect(readFileSync(`/proc/${pid}/limits`, "utf8")).toMatch(new RegExp(`data size +${CAP} `));
});
afterEach(async () => expect(await ourPids(client)).toEqual(pids));
afterAll(async () => {
  await product?.stop();
  await desktop?.stop();
});

it.each([
  ["watch", { kinds: "x,".repeat(3_000_000) }],
  ["steps", { steps: [{ tool: "click", modifiers: Array(2_000_000).fill([]) }] }],
])("refuses millions of wrong items for %s", async (tool, args) => {
  expect((await client.call(tool, args)).error).toMatchObject({ code: "invalid" });
});

describe("at its limit a call works, and past it nothing is sent", () => {
  const notes = { window, target: 'textbox "Notes"' };
  const field = async (name) => (await fixture.state())[name];
  const lines = (size) => "".padEnd(size, "é line\n");
  const wait = { tool: "wait_for", target: "Count", timeout_s: 0 };
  /** The tool, the limit, the arguments at a size, and what then holds. */
  const CASES: [string, string, number, (size: number) => object, (result, size: number) => unknown][] = [
    [
      "type",
      "text",
      20_000,
      (size) => ({ ...notes, text: lines(size) }),
      async (_, size) => (await field("notes")) === lines(size),
    ],
    [
      "press",
      "keys",
      100,
      (size) => ({ ...notes, keys: "a ".repeat(size) }),
      async (_, size) => (await field("notes")) === "a".repeat(size),
    ],
    [
      "clipboard",
      "text",
      1_000_000,
      (size) => ({ action: "set", text: "日".repeat(size) }),
      async (_, size) => (await ok(client, "clipboard")).data.text === "日".repeat(size),
    ],
    [
      "steps",
      "steps",
      50,
      (size) => ({ window, steps: Array(size).fill(wait) }),
      ({ data }, size) => data.completed === size,
    ],
    ["map", "limit", 20_000, (limit) => ({ window, limit }), ({ text }) => text.includes("Count")],
    [
      "map",
      "query",
      2000,
      (size) => ({ window, query: "Count".padEnd(size) }),
      ({ text }) => text.includes('button "Count"'),
    ],
    ["read", "max_chars", 500_000, (max_chars) => ({ window, max_chars }), ({ text }) => text.includes("Item 1")],
    [
      "shot",
      "max_width",
      8192,
      (max_width) => ({ screen: true, format: "png", max_width }),
      ({ image }) => image.data.readUInt32BE(16) === 1920,
    ],
  ];

  it.each(CASES)("%s with %s of %i", async (tool, _, limit, args, holds) => {
    await fixture.send("reset");
    const { error } = await client.call(tool, { ...args(limit + 1) });
    expect(error).toMatchObject({ code: "invalid", message: expect.stringContaining(`${limit}`) });
    expect(await field("notes")).toBe("");
    const result = await ok(client, tool, { ...args(limit) });
    await expect.poll(() => holds(result, limit)).toBe(true);
  });
});

describe("the daemon takes", () => {
  it("a message of 8 MiB", async () => {
    const send = (size) => client.callTool({ name: "status", arguments: { wait_for_previous: "x".repeat(size) } });
    await expect(send(8 * MIB)).rejects.toThrow(`longer than ${8 * MIB} bytes`);
    expect((await send(8 * MIB - 200)).isError).toBeFalsy();
  });

  it("a MiMo turn of 1,000,000 bytes", async () => {
    const mimo = await StandInMimo.start(product.home);
    onTestFinished(() => mimo.close());
    mimo.onTurn = vi.fn();
    const descriptor = join(product.home, "desktop-api.json");
    const caller = await dial({}, { DESKWATCH_MIMO_DESCRIPTOR: descriptor, DESKWATCH_MIMO_FOLLOW_S: "0" });
    const turn = { message: "", model: "xiaomi/test" };
    const send = async (bytes) => {
      const message = "x".repeat(bytes - JSON.stringify(turn).length);
      return JSON.parse(
        (await caller.call("mimo_send_message", { ...turn, message, session_id: "ses_stand_in" })).text,
      );
    };
    expect(await send(1_000_001)).toMatchObject({ code: "invalid", error: expect.stringContaining("1000000 bytes") });
    expect(await send(1_000_000)).toMatchObject({ accepted: true });
    await expect.poll(() => mimo.onTurn).toHaveBeenCalledOnce();
  });

  it("64 calls in flight from a client", async () => {
    const [caller, since] = [await dial(), await cursorNow(client)];
    const hold = () => void caller.call("watch", { since, kinds: ["mimo"], timeout_s: 50 }).catch(() => {});
    for (let count = 0; count < 63; count++) hold();
    expect((await caller.call("status")).isError).toBe(false);
    hold();
    expect((await caller.call("status")).text).toMatch(/"busy".*64 calls/);
  });

  it("128 clients", async () => {
    const clients = async () => (await ok(client, "status")).data.daemon.clients;
    await expect.poll(clients).toBe(1);
    for (let count = 1; count < 128; count++) await dial();
    expect(await clients()).toBe(128);
    await expect(dial()).rejects.toThrow("128 clients");
  });

  it("a config of 256 KiB, and keeps it through one that is larger", async () => {
    await expect.poll(async () => (await ok(client, "status")).data.daemon.clients).toBe(1);
    const warningsAt = async (size, text = JSON.stringify({ ...config, map_limit: 3 })) => {
      writeFileSync(join(product.home, "config.json"), text.padEnd(size));
      return (await dial()).warnings;
    };
    expect(await warningsAt(256 * 1024)).toEqual([]);
    expect(await warningsAt(256 * 1024 + 1, "{}")).toEqual([expect.stringContaining("at most 262144 bytes")]);
    expect((await ok(client, "map", { window })).data.elements.length).toBeLessThanOrEqual(3);
  });
});
