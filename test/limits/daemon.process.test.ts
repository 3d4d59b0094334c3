/** The stated limits that need no desktop, at them and past them, under the same cap as limits.linux.test.ts. */
import { execFile } from "node:child_process";
import { once } from "node:events";
import { linkSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { framePath } from "../../src/engine/archive/layout.js";
import { AUTHORIZED, type Http, INITIALIZE, raw, startHttp } from "../server/http/rig.js";
import { ALLOW_WORKSPACES, addSample, ask, complaint, useWorkspaces } from "../support/archive.js";
import { startImpostor } from "../support/mimo.js";
import { CAPPED, type Connection, capped, MIB, type Product, startProduct } from "../support/product.js";
import { ok } from "../support/results.js";

const newWorkspace = useWorkspaces();
let product: Product;
let client: Connection;
let pid: number;
const status = async () => (await ok(client, "status")).data;

beforeAll(async () => {
  product = await startProduct({ command: CAPPED, config: { ...ALLOW_WORKSPACES, mimo_follow_s: 0 } });
  client = await product.connect({ args: ["--tools", "core,memory"] });
  pid = product.daemonPid();
});
afterEach(async () => expect((await status()).daemon.pid).toBe(pid));
afterAll(() => product?.stop());

describe("HTTP takes", () => {
  let http: Http;
  beforeAll(async () => {
    http = await startHttp(product);
    return () => void http.child.kill();
  });

  async function dial() {
    const socket = connect(Number(http.url.port), http.url.hostname).on("error", () => {});
    onTestFinished(() => void socket.destroy());
    await once(socket, "connect");
    return socket;
  }

  it("512 sockets", async () => {
    const sockets = [];
    while (sockets.length < 513) sockets.push((await dial()).resume());
    await expect.poll(async () => (await status()).streams.http_requests.dropped.too_many_sockets).toBe(1);
    await expect.poll(() => sockets.at(-1).closed).toBe(true);
  });

  function headWith(length) {
    const headers = {
      ...AUTHORIZED,
      host: http.url.host,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      expect: "100-continue",
      ...length,
    };
    return ["POST /mcp HTTP/1.1", ...Object.entries(headers).map((pair) => pair.join(": ")), "\r\n"].join("\r\n");
  }

  async function answerTo(socket, text) {
    socket.write(text);
    return String(await once(socket, "data")).split("\r\n")[0];
  }

  it("eight bodies of 8 MiB at once", async () => {
    const body = JSON.stringify(INITIALIZE).padEnd(8 * MIB);
    const head = headWith({ "content-length": body.length });
    await expect.poll(async () => (await raw(http.url, { method: "GET" })).status).toBe(400);
    const sockets = await Promise.all(Array.from({ length: 8 }, dial));
    for (const socket of sockets) expect(await answerTo(socket, head)).toBe("HTTP/1.1 100 Continue");
    const refusal = await raw(http.url);
    expect([refusal.status, await refusal.text()]).toEqual([429, expect.stringContaining(`${64 * MIB} bytes`)]);
    expect(await Promise.all(sockets.map((each) => answerTo(each, body)))).toEqual(Array(8).fill("HTTP/1.1 200 OK"));
    await expect.poll(async () => (await raw(http.url)).status).toBe(200);
  });

  it("many small bodies of unknown length at once", async () => {
    const body = JSON.stringify(INITIALIZE);
    const sockets = await Promise.all(Array.from({ length: 20 }, dial));
    for (const socket of sockets) await answerTo(socket, headWith({ "transfer-encoding": "chunked" }));
    const chunks = `${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`;
    const answers = await Promise.all(sockets.map((each) => answerTo(each, chunks)));
    expect(answers).toEqual(Array(20).fill("HTTP/1.1 200 OK"));
  });
});

it("reads MiMo's body of 16 MiB, error of 8 KiB, descriptor of 64 KiB and preferences of 4 MiB", async () => {
  let [code, body] = [200, ""];
  const { descriptor, session } = await startImpostor((_, response) => response.writeHead(code).end(body));
  const caller = await product.connect({ env: { DESKWATCH_MIMO_DESCRIPTOR: descriptor } });
  onTestFinished(() => caller.close());
  const call = async (tool, args = {}) => JSON.parse((await caller.call(`mimo_${tool}`, args)).text);
  const message = { info: { role: "user" }, parts: [{ type: "text", text: "word ".repeat(3000) }] };
  const history = JSON.stringify(Array(1110).fill(message));
  const described = readFileSync(descriptor, "utf8");
  const past = (limit) => ({ ok: false, error: expect.stringContaining(limit) });

  for (const extra of [0, 1]) {
    writeFileSync(descriptor, described);
    [code, body] = [200, history.padEnd(16 * MIB + extra)];
    expect(await call("get_messages", { session_id: session })).toMatchObject(
      extra ? past("16 MiB") : { message_count: 1110 },
    );
    [code, body] = [409, '{"a":1}'.padEnd(8192 + extra)];
    expect(await call("health")).toMatchObject({ http: 409, body: extra ? null : { a: 1 } });
    writeFileSync(join(dirname(descriptor), "preferences.json"), '{"theme":"dark"}'.padEnd(4 * MIB + extra));
    expect(await call("get_preferences")).toMatchObject(
      extra ? past(`${4 * MIB} bytes`) : { preferences: { theme: "dark" } },
    );
    writeFileSync(descriptor, described.padEnd(65_536 + extra));
    expect(await call("health")).toMatchObject(extra ? past("65536 bytes") : { http: 409 });
  }
});

it("registers in a host's file of just under 64 MiB, and leaves a larger one alone, or TOML past 4 MiB", async () => {
  const file = join(newWorkspace(), "settings");
  const install = (host) => product.cli(["install", host, "--config", file]);
  // One character past Latin-1 doubles the text's size in memory.
  const item = `{"display": "${"mend the test — ".padEnd(85)}", "pasted": {}},\n`;
  const count = Math.floor((64 * MIB - 2000) / Buffer.byteLength(item));
  writeFileSync(file, `{\n"projects": {"a": {"history": [\n${item.repeat(count)}{}]}}\n}\n`);
  expect(await install("claude-code")).toMatchObject({ code: 0 });
  expect(readFileSync(file).toString("utf8", 0, 100)).toMatch(/"mcpServers": {\s+"deskwatch"/);

  for (const [host, size, cause] of [
    ["claude-code", 64 * MIB + 1, `at most ${64 * MIB} bytes`],
    ["codex", 4 * MIB + 1, `at most ${4 * MIB} bytes`],
    ["codex", 4 * MIB, `would be larger than ${4 * MIB} bytes`],
  ] as const) {
    writeFileSync(file, Buffer.alloc(size, " "));
    expect(await install(host)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
    expect(statSync(file).size).toBe(size);
  }
});

it.each([
  [20_000, 20_000, null],
  [500_000, 500_001, "cut"],
])("mirrors up to %i nodes of a made-up window with %i, in 1 GiB", async (limit, nodes, gap) => {
  const script = fileURLToPath(new URL("../streams/mirror/largest.mjs", import.meta.url));
  const [command, ...args] = [...capped(1024 * MIB), process.execPath, script, `${nodes}`, `${limit}`];
  const { stdout } = await promisify(execFile)(command, args);
  expect(JSON.parse(stdout)).toEqual({ nodes: limit, gap, changes: 1 });
});

describe("an archive", () => {
  it("has notes of 1 MiB, lines of 1 MiB, and 4,096 samples of a frame", async () => {
    const workspace = newWorkspace();
    const dir = addSample(workspace);
    await ask(client, "configure_session", { workspace, session_id: "sample", resume: true });
    expect((await ask(client, "read_pixels", { turn: 0, rows: 64, columns: 64 })).index).toBe(1);
    expect(await complaint(client, "read_pixels", { turn: 0, rows: 17, columns: 241 })).toContain("4096 samples");

    const write = (size) => {
      writeFileSync(join(dir, "GUIDE.md"), "x".repeat(size));
      writeFileSync(join(dir, "history.jsonl"), `${'{"turn":7}'.padEnd(size - 1)}\n`);
    };
    write(MIB);
    expect((await ask(client, "memory_notes", { name: "GUIDE" })).content).toHaveLength(MIB);
    expect((await ask(client, "history")).events).toMatchObject([{ turn: 7 }]);
    write(MIB + 1);
    expect(await complaint(client, "memory_notes", { name: "GUIDE" })).toContain(`${MIB} bytes`);
    expect(await complaint(client, "history")).toContain("1 MiB");
  });

  it("is reported with its latest 5,000 entries and 500 frames", async () => {
    const workspace = newWorkspace();
    const [dir, out] = [addSample(workspace), join(workspace, "report.html")];
    const turns = [...Array(5001).keys()];
    rmSync(join(dir, "memories.jsonl"));
    writeFileSync(join(dir, "history.jsonl"), turns.map((turn) => `{"turn":${turn},"action":"shot"}\n`).join(""));
    for (const turn of turns.slice(-501)) linkSync(join(dir, framePath(0)), join(dir, framePath(turn)));
    const { code, stderr } = await product.cli(["report", "--workspace", workspace, "--out", out]);
    expect([code, stderr]).toEqual([0, expect.stringMatching(/frames of the oldest 4500 turns.*oldest 1 turn is/s)]);
    const page = readFileSync(out, "utf8");
    expect([/<li class="entry/g, /src="data:/g].map((each) => page.match(each).length)).toEqual([5000, 500]);
  });
});
