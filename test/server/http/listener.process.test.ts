import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { CallToolResultSchema, CreateTaskResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { MAX_SESSIONS } from "../../../src/server/http/legacy.js";
import { OPEN_REQUESTS } from "../../../src/server/http/listener.js";
import { type Product, startProduct } from "../../support/product.js";
import { type Http, INITIALIZE, legacyClient, modernClient, raw, startHttp, TOKEN } from "./rig.js";

let product: Product;
let http: Http;
beforeAll(async () => {
  product = await startProduct({ config: { log_level: "debug" } });
  http = await startHttp(product, ["--structured"]);
});
afterAll(() => product.stop());

async function another(args: string[] = [], env = {}) {
  const started = await startHttp(product, args, env);
  onTestFinished(() => void started.child.kill());
  return started;
}

async function openSession(url = http.url) {
  const answer = await raw(url);
  await answer.text();
  return { "mcp-session-id": answer.headers["mcp-session-id"] as string };
}

const WAIT = {
  jsonrpc: "2.0",
  id: 0,
  method: "tools/call",
  params: { name: "watch", arguments: { kinds: ["mimo"], timeout_s: 50 } },
};
const PING = { jsonrpc: "2.0", id: 1, method: "ping" };

describe("the gate", () => {
  it.each([
    ["no token", 401, () => ({ authorization: undefined })],
    ["a wrong token", 401, () => ({ authorization: `Bearer ${TOKEN.slice(0, -1)}x` })],
    ["a longer token", 401, () => ({ authorization: `Bearer ${TOKEN}x` })],
    ["another scheme", 401, () => ({ authorization: `Basic ${TOKEN}` })],
    ["no Host", 400, () => ({ host: undefined })],
    ["another Host", 403, () => ({ host: `other.example:${http.url.port}` })],
    ["another port as Host", 403, () => ({ host: "127.0.0.1:1" })],
    ["a forwarded Host", 403, () => ({ host: "other.example", "x-forwarded-host": http.url.host })],
    ["another Origin", 403, () => ({ origin: `${http.url.origin}.other.example` })],
    ["the Origin null", 403, () => ({ origin: "null" })],
    ["an empty Origin", 403, () => ({ origin: "" })],
  ])("answers %s with %i and nothing else", async (_, status, headers) => {
    const session = await openSession();
    for (const method of ["POST", "GET", "DELETE", "OPTIONS"]) {
      const answer = await raw(http.url, { method, headers: { ...session, ...headers() } });
      expect([answer.status, await answer.text()]).toEqual([status, ""]);
      expect(Object.keys(answer.headers).join()).not.toMatch(/access-control|mcp-/);
    }
    expect((await raw(http.url, { headers: session, body: PING })).status).toBe(200);
  });

  it("takes only the listed hosts and origins, and grants no CORS", async () => {
    const { url } = await another([], {
      MCP_ALLOWED_HOSTS: "a.example:1, Desk.example",
      MCP_ALLOWED_ORIGINS: "https://app.example",
    });
    const headers = { host: "desk.example", origin: "https://app.example" };
    const allowed = await raw(url, { headers });
    expect(allowed.status).toBe(200);
    expect(Object.keys(allowed.headers).join()).not.toContain("access-control");
    expect((await raw(url)).status).toBe(403);
    expect((await raw(url, { headers: { ...headers, origin: "http://desk.example" } })).status).toBe(403);
    expect((await raw(url, { headers, method: "OPTIONS" })).status).toBe(405);
    expect((await raw(new URL("/other", url), { headers })).status).toBe(404);
  });

  it("counts refusals, and logs no token", async () => {
    await raw(http.url, { headers: { authorization: `Bearer ${TOKEN}x` } });
    const { data } = await (await modernClient(http.url)).call("status");
    expect(data).toMatchObject({ streams: { http_requests: { dropped: { unauthorized: expect.any(Number) } } } });
    expect(product.log() + http.output.stderr).not.toContain(TOKEN);
  });
});

describe("bounds", () => {
  it("refuses a long or broken body, and understands sloppy arguments", async () => {
    const long = " ".repeat(8 * 2 ** 20 + 1);
    const kept = { connection: "keep-alive" };
    expect((await raw(http.url, { body: long, headers: kept })).status).toBe(413);
    expect((await raw(http.url, { body: long, headers: { ...kept, "transfer-encoding": "chunked" } })).status).toBe(
      413,
    );
    for (const body of ["{", "", "null", "5", "[]", "[null]", { ...INITIALIZE, params: 1 }, PING]) {
      expect((await raw(http.url, { body })).status, JSON.stringify(body)).toBe(400);
    }
    const body = { ...WAIT, params: { name: "status", arguments: null } };
    expect(await (await raw(http.url, { headers: await openSession(), body })).text()).toContain("uptime_s");
  });

  it("evicts the session that has been idle longest, and refuses a new one while all are in use", async () => {
    const { url } = await another();
    const sessions = [];
    for (let count = 0; count <= MAX_SESSIONS; count++) sessions.push(await openSession(url));
    expect((await raw(url, { headers: sessions.shift(), body: PING })).status).toBe(404);
    for (const headers of sessions) expect((await raw(url, { method: "GET", headers })).status).toBe(200);
    expect(await (await raw(url)).text()).toContain(`${MAX_SESSIONS} sessions are in use`);

    const waits = sessions.slice(0, OPEN_REQUESTS - MAX_SESSIONS).map((headers) => raw(url, { headers, body: WAIT }));
    const [first] = await Promise.all(waits);
    const ping = async () => (await raw(url, { headers: sessions[0], body: PING })).status;
    expect(await ping()).toBe(429);
    first?.hangUp();
    await expect.poll(ping).toBe(200);
  });

  it("ends the response of a cancelled request without an answer, and the calls of a deleted session", async () => {
    const headers = await openSession();
    const [cancelled, other] = [
      await raw(http.url, { headers, body: WAIT }),
      await raw(http.url, { headers, body: { ...WAIT, id: 1 } }),
    ];
    await raw(http.url, {
      headers,
      body: { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 0 } },
    });
    expect(await cancelled.text()).not.toContain('"id"');
    expect((await raw(http.url, { method: "DELETE", headers })).status).toBe(200);
    expect(await other.text()).not.toContain('"id"');
    expect((await raw(http.url, { headers, body: PING })).status).toBe(404);
  });
});

describe("the command", () => {
  it.each([
    [["--transport", "http"], { MCP_AUTH_TOKEN: TOKEN.slice(1) }, 1, "32 to 1024"],
    [["--transport", "http"], { MCP_AUTH_TOKEN: undefined }, 1, "MCP_AUTH_TOKEN"],
    [["--transport=streamable-http", "--host=0.0.0.0"], {}, 1, "Set MCP_ALLOWED_HOSTS"],
    [["--transport", "http"], { MCP_ALLOWED_ORIGINS: "*" }, 1, "exact values"],
    [["--transport", "http", "--port", "70000"], {}, 2, "--port"],
    [["--transport", "websocket"], {}, 2, "stdio, http"],
    [["--port", "0"], {}, 2, "--transport http"],
  ])("refuses %j with %j", async (args, env, code, cause) => {
    const result = await product.cli(["serve", ...args], { env: { MCP_AUTH_TOKEN: TOKEN, ...env } });
    expect(result).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(cause) });
  });

  it("listens on loopback with its own options, until it ends", async () => {
    const own = await another(["--read-only", "--tools", "core"]);
    expect(own.url.href).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
    const { client } = await modernClient(own.url);
    expect((await client.listTools()).tools.map(({ name }) => name).join()).not.toMatch(/click|mimo/);
    const again = ["serve", "--transport", "http", "--port", own.url.port];
    const taken = await product.cli(again, { env: { MCP_AUTH_TOKEN: TOKEN } });
    expect(taken).toMatchObject({ code: 1, stderr: expect.stringContaining("another --port") });
    // This stream ends with the listener.
    const stream = await raw(own.url, { method: "GET", headers: await openSession(own.url) });
    own.child.kill();
    await expect(stream.text()).rejects.toThrow("aborted");
  });

  it("comes back on its port when the daemon is killed, and ends when that is stopped", async () => {
    const pid = product.daemonPid();
    process.kill(pid, "SIGKILL");
    await expect.poll(() => http.output.stderr.split(`listening on ${http.url}\n`).length).toBe(3);
    const { data } = await (await legacyClient(http.url)).call("status");
    expect(data).toMatchObject({ daemon: { pid: product.daemonPid() } });
    expect(product.daemonPid()).not.toBe(pid);
    await product.cli(["stop"]);
    expect((await http.ended).code).toBe(0);
  });

  it("runs standalone", async () => {
    await product.cli(["stop"]);
    const own = await another(["--standalone"]);
    expect((await (await modernClient(own.url)).call("status")).text).toContain(`pid ${own.child.pid},`);
  });
});

describe("a task", () => {
  const params = { name: "wait_for", arguments: { window: "None", timeout_s: 3600 } };

  it("outlasts its request in 2026-07-28", async () => {
    const tasks = new TasksClientExtension();
    await modernClient((await another()).url, { extensions: [tasks] });
    const { task } = await tasks.callTool(params);
    expect((await tasks.waitFor(task.taskId)).result.content[0].text).toContain("no_desktop");
  });

  it("belongs to its session in 2025-11-25", async () => {
    const { url } = await another();
    const [own, other] = [(await legacyClient(url)).client, (await legacyClient(url)).client];
    const { task } = await own.request({ method: "tools/call", params }, CreateTaskResultSchema, { task: {} });
    const result = (client) => client.experimental.tasks.getTaskResult(task.taskId, CallToolResultSchema);
    await expect(result(other)).rejects.toThrow("has no task");
    expect((await result(own)).content[0].text).toContain("no_desktop");
  });
});
