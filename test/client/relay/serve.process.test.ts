import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client as ModernClient } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { ResourceUpdatedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { isAlive } from "../../../src/base/home.js";
import { CLI, type Product, startProduct } from "../../support/product.js";
import { startWire } from "./wire.js";

const ACTIVITY = "deskwatch://activity";
/** A call that stays in flight, with or without a desktop. */
const WAIT = { name: "watch", arguments: { kinds: ["mimo"], timeout_s: 50 } };
const FINE = { code: 0, stderr: "" };

let product: Product;
beforeAll(async () => {
  product = await startProduct();
});
afterAll(() => product.stop());

function wire(args: string[] = []) {
  const started = startWire(product, args);
  onTestFinished(() => void started.child.kill());
  return started;
}

async function legacy() {
  const client = await product.connect();
  onTestFinished(() => client.close());
  const updated = vi.fn();
  client.setNotificationHandler(ResourceUpdatedNotificationSchema, updated);
  return { client, updated, subscribe: () => client.subscribeResource({ uri: ACTIVITY }) };
}

async function modern(mode = { pin: "2026-07-28" }) {
  const client = new ModernClient({ name: "test", version: "0" }, { versionNegotiation: { mode } });
  onTestFinished(() => client.close());
  const updated = vi.fn();
  client.setNotificationHandler("notifications/resources/updated", updated);
  await client.connect(new StdioClientTransport(product.server(["--structured"])));
  return { client, updated, subscribe: () => client.listen({ resourceSubscriptions: [ACTIVITY] }) };
}

const status = async (client) => (await client.callTool({ name: "status", arguments: {} })).structuredContent;

/** Makes the activity resource change, and waits until the subscriber hears. */
async function expectUpdates(updated) {
  updated.mockClear();
  for (const command of ["pause", "resume"]) expect(await product.cli([command])).toMatchObject(FINE);
  await expect.poll(() => updated.mock.calls.at(-1)?.[0].params.uri).toBe(ACTIVITY);
}

it("is built into one file, which can find what it loads on demand", () => {
  const built = readFileSync(CLI, "utf8");
  expect(built).toContain("Relay = class");
  expect(built).not.toMatch(/ from "\.|new URL\(.*import\.meta/);
  const lazy = [...built.matchAll(/import\("(.+?)"\)/g)].map(([, path]) => existsSync(join(CLI, "..", path)));
  expect(new Set(lazy)).toEqual(new Set([true]));
});

describe("protocol versions", () => {
  it.each(["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])("speaks %s", async (version) => {
    const { initialize, ask } = wire();
    expect((await initialize(version)).result).toMatchObject({
      protocolVersion: version,
      instructions: expect.any(String),
    });
    const { result } = await ask("tools/call", { name: "status", arguments: null });
    expect(result).toEqual({ content: [{ type: "text", text: expect.stringContaining("deskwatch") }] });
  });

  it("speaks 2026-07-28 to a client that negotiates", async () => {
    const { client } = await modern("auto");
    expect(client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("map");
    expect((await status(client)).daemon.pid).toBe(product.daemonPid());
  });
});

describe("bad input", () => {
  it("is answered, and never ends the relay", async () => {
    const { initialize, ask, write, send, answer, messages } = wire();
    write("not json");
    await initialize();
    write('[{"jsonrpc":"2.0","id":"batch","method":"ping"}]');
    send({ id: "odd", method: "ping", params: 5 });
    send({ method: "tools/call", params: { name: "type", arguments: { text: "x".repeat(2e7) } }, id: "huge" });
    expect((await answer("odd")).error.code).toBe(-32600);
    expect((await answer("huge")).error.message).toContain("longer than");
    expect((await ask("no/such")).error.code).toBe(-32601);
    expect((await ask("ping")).result).toEqual({});
    expect(messages().flatMap(({ id, error }) => (id === null ? error.code : []))).toEqual([-32700, -32600]);
  });

  it("refuses an unknown toolset at the start, to the host and on stderr", async () => {
    const { initialize, ended } = wire(["--tools", "core,nope"]);
    expect((await initialize()).error.message).toContain('no toolset "nope"');
    expect(await ended).toMatchObject({ code: 2, stderr: expect.stringContaining("Choose from: core") });
  });
});

describe("the relay's end", () => {
  it.each(["stdin", "stdout"])("comes with that of its %s, during a call", async (stream) => {
    const { client } = await legacy();
    const { initialize, send, ask, child, ended } = wire();
    await initialize();
    send({ id: "wait", method: "tools/call", params: { ...WAIT, _meta: { progressToken: 1 } } });
    await ask("ping");
    child[stream].destroy();
    expect((await ended).code).toBe(0);
    await expect.poll(async () => (await status(client)).daemon.clients).toBe(1);
  });

  it("leaves time to answer what was piped in", async () => {
    const { code, stdout } = await product.cli(["serve"], { input: '{"jsonrpc":"2.0","id":1,"method":"ping"}' });
    expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 0, id: 1, result: {} });
  });
});

describe.each([
  ["2025-11-25", legacy],
  ["2026-07-28", modern],
])("a client of %s", (_, connect) => {
  it("loses only the calls in flight to a killed daemon", async () => {
    const { client, updated, subscribe } = await connect();
    const errors = vi.fn();
    client.onerror = errors;
    await subscribe();
    const waiting = client.callTool(WAIT);
    const { pid } = (await status(client)).daemon;
    process.kill(pid, "SIGKILL");

    const { isError, content } = await waiting;
    expect({ isError, ...JSON.parse(content[0].text) }).toMatchObject({ isError: true, code: "interrupted" });
    await expect.poll(() => updated).toHaveBeenCalled();
    expect((await status(client)).daemon.pid).not.toBe(pid);
    expect((await client.callTool({ name: "watch", arguments: { kinds: ["mimo"] } })).structuredContent.reset).toBe(
      true,
    );
    await expectUpdates(updated);
    expect(errors).not.toHaveBeenCalled();
  });

  it("leaves a stopped daemon stopped, and hears from the next one that someone starts", async () => {
    const { client, updated, subscribe } = await connect();
    await subscribe();
    const { pid } = (await status(client)).daemon;
    expect(await product.cli(["stop"])).toMatchObject(FINE);
    expect(isAlive(pid)).toBe(false);
    if (connect === legacy) await client.ping();
    expect(await product.cli(["status"])).toMatchObject({ code: 1, stderr: "" });

    expect(await product.cli(["call", "status"])).toMatchObject(FINE);
    await expect.poll(() => updated).toHaveBeenCalled();
    await expectUpdates(updated);
    expect(await product.cli(["stop"])).toMatchObject(FINE);
    expect((await status(client)).daemon.pid).toBe(product.daemonPid());
  });
});
