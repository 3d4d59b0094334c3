/** The tools that need no window, through stdio, against the stand-in. Each test gets a newly started one. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  afterAll,
  afterEach,
  beforeAll,
  beforeEach,
  describe,
  expect,
  it,
  type Mock,
  onTestFinished,
  vi,
} from "vitest";
import { StandInMimo } from "../../../adapters/mimo/stand-in.js";
import { frame, startImpostor, streamOf } from "../../support/mimo.js";
import { type Connection, type Product, startProduct } from "../../support/product.js";
import { cursorNow, watchUntil } from "../../support/results.js";

const folder = mkdtempSync(join(tmpdir(), "deskwatch mimo "));
const descriptor = join(folder, "desktop-api.json");
const config = { mimo_descriptor: descriptor, mimo_executable: join(folder, "absent"), log_level: "debug" };
const session_id = "ses_stand_in";
const model = "xiaomi/test";
let product: Product;
let client: Connection;
let mimo: StandInMimo;
let turns: Mock;

async function startStandIn() {
  mimo = await StandInMimo.start(folder);
  turns = vi.fn(mimo.onTurn);
  mimo.onTurn = turns;
}

beforeAll(async () => {
  product = await startProduct({ config });
  client = await product.connect();
});
beforeEach(startStandIn);
afterEach(() => mimo.close());
afterAll(async () => {
  await product.stop();
  rmSync(folder, { recursive: true });
});

async function call(tool, args = {}, through = client) {
  const { text, isError } = await through.call(`mimo_${tool}`, args);
  const result = JSON.parse(text);
  expect(isError).toBe(result.ok === false);
  for (const part of [mimo.token.slice(0, 6), mimo.token.slice(-6)]) expect(text + product.log()).not.toContain(part);
  return result;
}
const send = (args = {}) => call("send_message", { session_id, message: "Hi", model, ...args });
const converse = (args = {}) => call("send_and_watch", { session_id, message: "Hi", model, ...args });
const watch = (args = {}) =>
  call("watch_events", { session_id, timeout_seconds: 50, idle_timeout_seconds: 30, ...args });
const types = ({ events }) => events.map(({ type }) => type).join(" ");

/** Puts a server in the stand-in's place that has one session, and answers its turns as `onTurn` does. */
async function impersonate(onTurn) {
  const { port, token } = await startImpostor((request, response) => {
    if (request.method === "POST") return onTurn(response);
    if (request.url.endsWith("/messages")) return response.end("[]");
    response.writeHead(200, { "content-type": "text/event-stream" }).write(frame("meta") + frame("idle"));
  });
  writeFileSync(descriptor, JSON.stringify({ port, token }));
}

describe("reading", () => {
  it("gives the status, health, address and sessions", async () => {
    const health = { http: 200, body: { ok: true, api: 1, app: "stand-in", engine: "ready" } };
    const place = { file: descriptor, port: mimo.port, pid: process.pid, api: 1 };
    expect(await call("health")).toEqual(health);
    expect(await call("status")).toMatchObject({
      executable: { path: config.mimo_executable, exists: false },
      processes: [],
      process_count: 0,
      desktop_api: { ...place, available: true },
      health,
      health_error: null,
    });
    expect(await call("desktop_api_info")).toEqual({
      ok: true,
      ...place,
      base_url: `http://127.0.0.1:${mimo.port}`,
      endpoints: expect.arrayContaining(["GET /v1/health"]),
      auth_hint: "Bearer ***",
    });
    const listing = { title: "Stand-in session", slug: "stand-in", directory: "", projectID: "stand-in" };
    expect(await call("list_sessions", { limit: 500 })).toEqual({
      http: 200,
      count: 1,
      sessions: [{ id: session_id, ...listing, version: "stand-in" }],
    });
  });

  it("summarises the last messages", async () => {
    for (const text of ["old", `key ${mimo.token}`, "长".repeat(2000), ""]) mimo.remember("user", text);
    const common = { role: "user", time: expect.any(Number), model: "stand-in/none" };
    expect(await call("get_messages", { session_id, max_messages: 3 })).toEqual({
      http: 200,
      session_id,
      message_count: 4,
      summary: ["key ***", "长".repeat(1500), null].map((text) => ({ ...common, text })),
      raw_truncated: null,
    });
  });

  it("refuses a history past 16 MiB, which still takes a turn that names its model", async () => {
    mimo.remember("user", "x".repeat(16 * 2 ** 20));
    const tooLarge = { ok: false, error: expect.stringContaining("16 MiB") };
    expect(await call("get_messages", { session_id })).toMatchObject(tooLarge);
    expect(await send({ model: undefined })).toMatchObject(tooLarge);
    const result = await converse();
    expect(result).toMatchObject({ answer_source: "stream", answer_complete: true, messages_error: tooLarge.error });
  });

  it("gives only the harmless preferences, from a file with a BOM and CRLF, also while MiMo is off", async () => {
    const path = join(folder, "preferences.json");
    expect(await call("get_preferences")).toMatchObject({ code: "not_found" });
    writeFileSync(path, `{"session": "${mimo.token}`);
    expect(await call("get_preferences")).toMatchObject({ code: "invalid" });
    writeFileSync(path, `\ufeff{\r\n"theme": "dark", "cookie": "c", "model": {"id": "m", "apiKey": "k"}\r\n}`);
    await mimo.close();
    const preferences = { theme: "dark", model: { id: "m", apiKey: "***" } };
    expect(await call("get_preferences")).toEqual({ ok: true, path, preferences });
  });
});

describe("sending", () => {
  it("fills in the model, never perm, and gives a cursor from before the turn", async () => {
    expect(await send({ model: undefined })).toMatchObject({ code: "invalid", error: expect.stringMatching(/model/) });
    mimo.remember("user", "earlier");
    const sent = await send({ model: undefined, files: ["a b.txt"], plugins: ["p"] });
    expect(sent).toMatchObject({ http: 202, accepted: true, session_id, body: { ok: true } });
    expect(turns.mock.calls).toEqual([[{ message: "Hi", model: "stand-in/none", files: ["a b.txt"], plugins: ["p"] }]]);
    await turns.mock.results[0].value;
    expect(await watch({ since: sent.cursor, max_events: 4 })).toMatchObject({
      events: [
        { type: "busy" },
        { text: "This answer comes from a stand-in for MiMo." },
        { type: "ui" },
        { type: "idle" },
      ],
      history_complete: true,
    });
  });

  it.each(["get_messages", "send_message", "send_and_watch", "watch_events"])(
    "to an unknown session is an error of %s",
    async (tool) => {
      const result = await call(tool, { session_id: "ses_other", message: "Hi", model });
      expect(result).toMatchObject({ ok: false, code: "not_found", http: 404, error: expect.stringMatching(/_list_/) });
    },
  );

  it.each([0, 45, 300])("a turn of 400 busy, 200 text-partial and %i ui events ends with its answer", async (uis) => {
    const words = Array.from({ length: 200 }, (_, at) => `w${at} `);
    turns.mockImplementation(async () => {
      for (let at = 0; at < 400; at++) {
        mimo.publish("busy");
        if (at % 2) mimo.publish("text-partial", { text: words.slice(0, (at + 1) / 2).join("") });
        if (at < uis) mimo.publish("ui", { ui: { kind: "tool", tool: "bash" } });
      }
      mimo.remember("assistant", words.join(""));
      mimo.publish("idle");
    });
    mimo.remember("assistant", "The answer of an earlier turn.");
    const result = await call("send_and_watch", { session_id, message: "Count" });
    expect(result).toMatchObject({
      ok: true,
      answer: words.join(""),
      answer_complete: true,
      stopped_reason: "turn_ended",
      turn: { http: 202, accepted: true, error: null, body: { ok: true } },
      subscription: { meta_received: true },
      messages_http: 200,
      messages_summary: [{}, { text: words.join("") }],
      conflated_by_type: { busy: 399, "text-partial": 199 },
      event_count: Math.min(80, 5 + uis),
      dropped_events: Math.max(0, 5 + uis - 80),
      control_preserved: true,
    });
    expect(result.events.at(-1).type).toBe("idle");
    expect(turns).toHaveBeenCalledOnce();
  });

  it.each([true, false])("an answer longer than a line is whole, with reconcile_messages %s", async (reconcile) => {
    const answer = `Start ${"长".repeat(100_000)} end`;
    turns.mockImplementation(() => mimo.playTurn({ answer, stepMs: 0 }));
    const result = await converse({ reconcile_messages: reconcile });
    expect(result).toMatchObject({ answer, answer_source: "messages", answer_complete: true });
    expect("messages_summary" in result).toBe(reconcile);
  });

  it("a permission request stops the wait, and the cursor leads to the rest of the turn", async () => {
    const req = { id: "per_1", permission: "bash", patterns: ["rm *"] };
    turns.mockImplementation(async () => {
      mimo.busy = true;
      mimo.publish("busy");
      mimo.publish("text-partial", { text: "May I" });
      mimo.publish("permission", { req });
    });
    const asked = await converse({ max_events: 1 });
    expect(asked).toMatchObject({
      ok: true,
      stopped_reason: "permission",
      permission: req,
      next_action: expect.stringContaining("only the person"),
      turn_ended: false,
      answer: null,
      partial_answer: "May I",
    });
    expect(turns.mock.calls[0][0]).not.toHaveProperty("perm");
    expect(await converse()).toMatchObject({ ok: false, turn: { http: 409 }, permission: req });
    mimo.publish("text-partial", { text: "Done" });
    mimo.publish("idle");
    const rest = await watch({ since: asked.cursor, max_events: 2 });
    expect(rest.events).toMatchObject([{ text: "Done" }, { type: "idle" }]);
    expect(rest).not.toHaveProperty("permission");
  });

  it("a turn whose answer is lost on the way is not sent again", async () => {
    const posted = vi.fn((response) => response.destroy());
    await impersonate(posted);
    for (const result of [await send(), await converse()]) {
      expect(result).toMatchObject({ ok: false, delivered: "unknown", error: expect.stringContaining("may have") });
    }
    expect(posted).toHaveBeenCalledTimes(2);
  });

  it("is in the action log with its outcome, and without its words", async () => {
    await send({ message: "Confidential" });
    await send({ session_id: "ses_unknown" });
    await impersonate((response) => response.destroy());
    await converse();
    const log = () => readFileSync(join(product.home, "state", "actions.jsonl"), "utf8");
    const latest = () =>
      log()
        .trim()
        .split("\n")
        .slice(-3)
        .map((line) => JSON.parse(line));
    const steps = [{ verb: "send_turn", app: "MiMo" }];
    await expect.poll(latest).toMatchObject([
      { tool: "mimo_send_message", ok: true, delivered: "yes", steps },
      { tool: "mimo_send_message", ok: false, code: "not_found", delivered: "no", steps: [] },
      { tool: "mimo_send_and_watch", ok: false, delivered: "unknown", steps },
    ]);
    expect(log()).not.toContain("Confidential");
  });

  it("is refused past MiMo's size, and while actions are off or paused", async () => {
    expect(await send({ message: "长".repeat(340_000) })).toMatchObject({ code: "invalid" });
    const strict = await product.connect({ env: { DESKWATCH_ALLOW_INPUT: "0" } });
    expect(await call("send_message", { session_id, message: "Hi", model }, strict)).toMatchObject({ code: "blocked" });
    const wary = await product.connect({ env: { DESKWATCH_IGNORE: "MiMo" } });
    for (const tool of ["send_message", "get_messages"])
      expect(await call(tool, { session_id, message: "Hi", model }, wary)).toMatchObject({ code: "blocked" });
    await product.cli(["pause"]);
    onTestFinished(() => product.cli(["resume"]));
    expect(await converse()).toMatchObject({ code: "blocked" });
    expect(turns).not.toHaveBeenCalled();
  });
});

describe("a fault", () => {
  const wrongToken = () => writeFileSync(descriptor, JSON.stringify({ port: mimo.port, token: "out-of-date" }));

  it.each([
    [400, "bad-request", "invalid", () => {}, " "],
    [401, "unauthorized", "blocked", wrongToken, "Hi"],
    [409, "busy", "busy", () => Object.assign(mimo, { busy: true }), "Hi"],
    [503, "engine-not-ready", "busy", () => Object.assign(mimo, { ready: false }), "Hi"],
  ])("of HTTP %i gives its status, body and cure", async (http, theirs, code, provoke, message) => {
    provoke();
    const body = { code: theirs };
    const cure = expect.stringContaining(`HTTP ${http}. `);
    expect(await send({ message })).toMatchObject({ http, accepted: false, body, note: cure });
    expect(await converse({ message })).toMatchObject({
      ok: false,
      code,
      error: cure,
      turn: { http, accepted: false, body },
    });
    expect(turns).not.toHaveBeenCalled();
    if (http !== 401 && http !== 503) return;
    for (const tool of ["health", "list_sessions", "get_messages", "watch_events"]) {
      expect(await call(tool, { session_id }), tool).toMatchObject({ http, body });
    }
    expect((await call("status")).health).toMatchObject({ http, body });
  });

  it("of a missing or stale descriptor is an error of all but status", async () => {
    const tools = ["health", "list_sessions", "get_messages", "send_message", "send_and_watch", "watch_events"];
    const { port, server } = await startImpostor();
    server.on("connection", (socket) => socket.resetAndDestroy());
    await mimo.close();
    for (const [code, error] of [
      ["not_found", expect.stringContaining("Start MiMo")],
      ["unresponsive", expect.stringContaining("may be stale")],
    ]) {
      for (const tool of tools) {
        expect(await call(tool, { session_id, message: "Hi" }), tool).toMatchObject({ ok: false, code, error });
      }
      expect(await call("status")).toMatchObject({ health: null, health_error: error });
      writeFileSync(descriptor, JSON.stringify({ port, token: "left-behind" }));
    }
  });

  it("of a restart in mid-watch ends the call, and the next one has the gap and what came after it", async () => {
    const onprogress = vi.fn();
    const watching = client.call("mimo_watch_events", { session_id, idle_timeout_seconds: 30 }, { onprogress });
    await expect.poll(() => onprogress).toHaveBeenCalled();
    await streamOf(mimo);
    await mimo.close();
    const before = JSON.parse((await watching).text);
    expect(before).toMatchObject({ ok: true, stopped_reason: "closed" });

    await startStandIn();
    await streamOf(mimo);
    await mimo.playTurn({ answer: "Back again", stepMs: 0 });
    const after = await watch({ since: before.cursor, max_events: 7 });
    expect(types(after)).toBe("meta gap idle busy text-partial ui idle");
    expect(after.events[4].text).toBe("Back again");
    expect(after).toMatchObject({ incomplete_reasons: ["gap"], desktop_api: { port: mimo.port } });
  });

  it("of a restart in mid-turn gives the text so far, and sends nothing to the new MiMo", async () => {
    const since = await cursorNow(client);
    turns.mockImplementation(async () => {
      mimo.publish("busy");
      mimo.publish("text-partial", { text: "Half" });
    });
    const conversing = converse();
    await watchUntil(client, since, (events) => events.some(({ event }) => event === "text-partial"), {
      kinds: ["mimo"],
    });
    await mimo.close();
    await startStandIn();
    expect(await conversing).toMatchObject({ stopped_reason: "closed", turn_ended: false, partial_answer: "Half" });
    await streamOf(mimo);
    expect(turns).not.toHaveBeenCalled();
  });
});

it("follows a pinned session with no call, and shows it in watch, the command line and the resource", async () => {
  const own = await StandInMimo.start(join(folder, "pinned"));
  const pinned = await startProduct({ config: { mimo_descriptor: own.descriptor, mimo_sessions: [session_id] } });
  onTestFinished(() => Promise.all([pinned.stop(), own.close()]));
  const other = await pinned.connect();
  await streamOf(own);
  const { output, child } = pinned.start(["watch", "--kinds", "mimo", "--json"]);
  onTestFinished(() => void child.kill());
  await expect.poll(() => own.publish("ui", { id: "seen" }) ?? output.stdout, { interval: 200 }).toContain('"seen"');
  const seen = expect.objectContaining({ session: session_id, event: "ui", data: { type: "ui", id: "seen" } });
  expect((await other.call("watch")).data.events).toContainEqual(seen);
  expect(JSON.parse((await other.readResource({ uri: "deskwatch://mimo" })).contents[0].text).events).toContainEqual(
    seen,
  );
});
