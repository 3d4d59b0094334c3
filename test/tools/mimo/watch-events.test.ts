import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { setImmediate as turn } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { asyncScheduler } from "rxjs";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { readDescriptor } from "../../../adapters/mimo/descriptor.js";
import { createMimoHub, MAX_WATCHES } from "../../../src/engine/mimo/hub.js";
import { parseArguments } from "../../../src/tools/kit/arguments.js";
import { mimoToolset } from "../../../src/tools/mimo/index.js";
import { Counters } from "../../../streams/counters.js";
import { Journal } from "../../../streams/journal.js";
import { NEVER_ABORTED } from "../../../streams/wait.js";
import { frame, startImpostor, startMimo, streamOf } from "../../support/mimo.js";

const tool = mimoToolset.tools.find(({ name }) => name === "mimo_watch_events");
const [resource] = mimoToolset.resources;
const PATIENT = { timeout: 20_000 };

/** The tool on a real hub and journal, against `server`. */
function connect(server, followSeconds = 0) {
  const counters = new Counters();
  const journal = new Journal("a", asyncScheduler, counters);
  const logged = vi.fn();
  const log = { error: logged, warn: logged, info: logged, debug: logged };
  const core = {
    journal,
    clock: asyncScheduler,
    mimo: createMimoHub({ journal, counters, log, clock: asyncScheduler }),
  };
  onTestFinished(() => core.mimo.close());
  const session = {
    cwd: ".",
    settings: () => ({ ignore: [], apps: {}, mimo_descriptor: server.descriptor, mimo_follow_s: followSeconds }),
  };
  const progress = vi.fn();
  const recorded = () => journal.recent(["mimo"], 100, Infinity);
  const watch = async (args = {}, signal = NEVER_ABORTED) => {
    const run = async () => {
      const given = { session_id: server.session, idle_timeout_seconds: 30, ...args };
      return tool.run(parseArguments(tool, given), { core, session, signal, progress });
    };
    const reply = await run().catch(tool.fail);
    const result = JSON.parse(reply.text);
    expect(reply.isError ?? false).toBe(!result.ok);
    expect(reply.text + JSON.stringify([logged.mock.calls, recorded()])).not.toContain(server.token);
    if (result.ok)
      expect(result.event_count + result.conflated_events + result.dropped_events).toBe(result.emitted_count);
    return result;
  };
  return { watch, core, session, counters, progress, recorded };
}

/** Watches the stand-in while `play` writes to the stream. */
async function watchWhile(play, args) {
  const mimo = await startMimo();
  const client = connect(mimo);
  const watching = client.watch(args);
  await play(await streamOf(mimo), mimo);
  return { ...client, mimo, result: await watching };
}

const types = ({ events }) => events.map(({ type }) => type).join(" ");

describe("a watch", () => {
  it("gives a turn in the original's shape, and records it thinned", async () => {
    const { result, mimo, core, session } = await watchWhile(async (stream, mimo) => {
      await mimo.playTurn({ answer: "It works", stepMs: 0 });
      stream.end(`: ping\n\n${frame("closed")}`);
    });
    expect(types(result)).toBe("meta idle busy text-partial ui idle closed");
    expect(result).toEqual({
      ok: true,
      session_id: mimo.session,
      http: 200,
      elapsed_seconds: expect.any(Number),
      stopped_reason: "closed",
      event_count: 7,
      ping_count: 1,
      type_counts: { meta: 1, idle: 2, busy: 1, "text-partial": 1, ui: 1, closed: 1 },
      events: expect.arrayContaining([
        { type: "text-partial", at: expect.any(Number), text: "It works", raw: expect.stringContaining("It works") },
      ]),
      dropped_events: 0,
      dropped_by_type: {},
      conflated_events: 2,
      conflated_by_type: { busy: 1, "text-partial": 1 },
      emitted_count: 9,
      cursor: core.journal.cursor,
      more: false,
      history_complete: true,
      incomplete_reasons: [],
      control_preserved: true,
      budget: { collection_budget_s: 15, note: expect.any(String) },
      raw_preview: expect.arrayContaining(["event: busy", 'data: {"type":"busy"}']),
      reader_error: null,
      desktop_api: { port: mimo.port, pid: process.pid },
    });
    const { events } = JSON.parse(await resource.read({ core, session }));
    expect(events.filter(({ event }) => event === "busy")).toHaveLength(1);
    expect(events.slice(-4)).toMatchObject([
      { data: { text: "It works" } },
      {},
      { event: "idle" },
      { event: "closed" },
    ]);
  });

  it("summarises each kind of data", async () => {
    const { result } = await watchWhile(
      (stream) =>
        stream.end(
          frame("a", { role: "user", tool: "bash", other: 1 }) +
            frame("b", { id: 7, content: [1] }) +
            frame("c", { id: 7, text: `a${"🙂".repeat(2000)}` }) +
            "event: __proto__\ndata: plain\n\n: ping\n\n",
        ),
      { include_pings: "true" },
    );
    expect(result.events.slice(2).map(({ at, ...fields }) => fields)).toEqual([
      { type: "a", role: "user", tool: "bash" },
      { type: "b", id: 7, preview: "[1]" },
      { type: "c", id: 7, text: `a${"🙂".repeat(999)}`, truncated: true },
      { type: "__proto__", data: "plain" },
      { type: "ping" },
    ]);
    expect(result.stopped_reason).toBe("eof");
  });

  it("clamps numbers, ignores unknown arguments and refuses a bad id", async () => {
    const { watch } = connect(await startMimo());
    expect(await watch({ max_events: -3, timeout_seconds: "999", colour: "red" })).toMatchObject({
      stopped_reason: "max_events",
      event_count: 1,
      budget: { collection_budget_s: 55 },
    });
    expect(await watch({ timeout_seconds: 0 })).toMatchObject({ stopped_reason: "timeout" });
    expect(await watch({ session_id: "a/b" })).toMatchObject({ code: "invalid", error: expect.stringMatching(/_id/) });
    expect(await watch({ session_id: "ses_unknown" })).toMatchObject({ code: "not_found", http: 404 });
  });

  it("sends dir as text", async () => {
    const urls = [];
    const impostor = await startImpostor((request, response) => urls.push(request.url) && response.end());
    await connect(impostor).watch({ dir: "C:\\a b&c=完#\r\n" });
    expect(urls).toEqual(["/v1/sessions/ses_1/events?dir=C%3A%5Ca%20b%26c%3D%E5%AE%8C%23%0D%0A"]);
  });

  it("stops at its size", async () => {
    const big = frame("ui", { text: "x".repeat(3000) }).repeat(200);
    const { result } = await watchWhile((stream) => stream.write(big), { max_events: 200 });
    expect(result.stopped_reason).toBe("max_bytes");
  });

  it("shares one connection, which outlives a cancelled call and joins the journal once", async () => {
    const mimo = await startMimo();
    const { watch, progress, recorded } = connect(mimo);
    const controller = new AbortController();
    const early = watch({}, controller.signal);
    await expect.poll(() => progress, PATIENT).toHaveBeenCalledWith("Watching MiMo: 2 events");
    progress.mockClear();
    const late = watch({ max_events: 4 });
    await expect.poll(() => progress, PATIENT).toHaveBeenCalledWith("Watching MiMo: 1 events");
    expect(mimo.streams.size).toBe(1);
    mimo.publish("ui");
    controller.abort();
    expect(await early).toMatchObject({ code: "cancelled" });
    mimo.publish("permission");
    expect((await late).events).toMatchObject([
      { type: "meta", replayed: true },
      { type: "idle", replayed: true },
      { type: "ui" },
      { type: "permission" },
    ]);
    expect(recorded().map(({ event }) => event)).toEqual(["meta", "idle", "ui", "permission"]);
    await expect.poll(() => mimo.streams.size, PATIENT).toBe(0);
  });

  it("is refused past the bound, and all end when the hub closes", async () => {
    const mimo = await startMimo();
    const { watch, core, progress } = connect(mimo);
    const all = Array.from({ length: MAX_WATCHES + 1 }, () => watch());
    expect(await Promise.race(all)).toMatchObject({ code: "busy" });
    await expect.poll(() => progress, PATIENT).toHaveBeenCalledWith("Watching MiMo: 2 events");
    core.mimo.close();
    const stopped = (await Promise.all(all)).filter(({ reader_error }) => reader_error === "deskwatch is stopping");
    expect(stopped).toHaveLength(MAX_WATCHES);
    expect(await watch()).toMatchObject({ code: "interrupted" });
    await expect.poll(() => mimo.streams.size, PATIENT).toBe(0);
  });
});

describe("between two calls", () => {
  const numbered = (from, count) => Array.from({ length: count }, (_, at) => frame("ui", { id: from + at })).join("");

  it("no event is missed or given twice, wherever a call stops", async () => {
    const mimo = await startMimo();
    const { watch } = connect(mimo, 60);
    let { cursor } = await watch({ max_events: 2 });
    const stream = await streamOf(mimo);
    const ids = [];
    for (let round = 0; ids.length < 120; round++) {
      if (round < 12) stream.write(numbered(round * 10, 10));
      const result = await watch({ since: cursor, max_events: Math.min(120 - ids.length, 1 + ((round * 5) % 13)) });
      expect(result).toMatchObject({ stopped_reason: "max_events", history_complete: true });
      ids.push(...result.events.map(({ id }) => id));
      cursor = result.cursor;
    }
    expect(ids).toEqual([...Array(120).keys()]);
    expect([...mimo.streams]).toEqual([stream]);
  });

  it("following ends when its time is up, and the next call tells of the gap", async () => {
    const mimo = await startMimo();
    const { watch } = connect(mimo, 0.2);
    const { cursor } = await watch({ max_events: 2 });
    await expect.poll(() => mimo.streams.size, PATIENT).toBe(0);
    const result = await watch({ since: cursor, max_events: 3 });
    expect(types(result)).toBe("meta gap idle");
    expect(result).toMatchObject({ history_complete: false, incomplete_reasons: ["gap"] });
    expect(JSON.parse(result.events[1].raw)).toEqual({ seconds: expect.any(Number), cause: "not_followed" });
  });

  it("16 sessions are followed, and the one watched longest ago gives way to the next", async () => {
    const open = new Set();
    const mimo = await startImpostor(({ url }, response) => {
      const session = /ses_(\d+)\/events/.exec(url)?.[1];
      if (!session) return response.end("[]");
      open.add(Number(session));
      response.on("close", () => open.delete(Number(session)));
      response.writeHead(200, { "content-type": "text/event-stream" }).write(frame("meta") + frame("idle"));
    });
    const { watch } = connect(mimo, 600);
    const sessions = [...Array(17).keys()];
    for (const n of sessions) {
      expect(open.size).toBe(n);
      await watch({ session_id: `ses_${n}`, max_events: 2 });
    }
    await expect.poll(() => [...open], PATIENT).toEqual(sessions.slice(1));
  });

  it("what a MiMo said before it quit can still be had", async () => {
    const mimo = await startMimo();
    const { watch, recorded } = connect(mimo, 60);
    const { cursor } = await watch({ max_events: 2 });
    mimo.publish("ui");
    await expect.poll(() => recorded().length, PATIENT).toBe(3);
    await mimo.close();
    await expect.poll(() => recorded().length, PATIENT).toBe(4);
    const result = await watch({ since: cursor });
    expect(types(result)).toBe("ui closed");
    expect(result.reader_error).toContain("MiMo is not running");
    expect(await watch({ since: result.cursor })).toMatchObject({ ok: false, code: "not_found" });
  });

  it("a connection that keeps away from MiMo gets nothing of its past, nor its preferences", async () => {
    const { watch, core, session } = connect(await startMimo());
    const since = core.journal.cursor;
    await watch({ max_events: 2 });
    const settings = session.settings();
    session.settings = () => ({ ...settings, ignore: ["MiMo"] });
    const call = { core, session, signal: NEVER_ABORTED };
    const preferences = mimoToolset.tools.find(({ name }) => name === "mimo_get_preferences");
    expect.soft(await watch({ since })).toMatchObject({ ok: false, code: "blocked" });
    await expect.soft(resource.read(call)).rejects.toMatchObject({ code: "blocked" });
    await expect.soft(preferences.run({}, call)).rejects.toMatchObject({ code: "blocked" });
  });

  it("a cursor of an earlier daemon says so, and a made-up one is refused", async () => {
    const { watch } = connect(await startMimo());
    expect((await watch({ since: "b.0.0.0.0.0", max_events: 2 })).incomplete_reasons).toContain("daemon_restarted");
    expect(await watch({ since: "yesterday" })).toMatchObject({ code: "invalid" });
  });
});

describe("a faulty stream", () => {
  it("of split characters, CRLF and two data lines gives one intact event", async () => {
    const { result } = await watchWhile(async (stream) => {
      for (const byte of Buffer.from('event: ui\r\ndata: {"text":\r\ndata: "完成"}\r\n\r\n')) {
        stream.write(Buffer.of(byte));
        await turn();
      }
      stream.end();
    });
    expect(result.events.slice(2)).toMatchObject([{ type: "ui", text: "完成" }]);
  });

  it("goes on after an oversized line, and stops at a permission request of any size", async () => {
    const text = "x".repeat(70_000);
    const { result, recorded } = await watchWhile((stream) =>
      stream.end(frame("ui", { text }) + frame("busy") + frame("permission", { text })),
    );
    expect(types(result)).toBe("meta idle busy permission");
    expect(result).toMatchObject({ stopped_reason: "permission", dropped_by_type: { ui: 1 }, control_preserved: true });
    expect(recorded()).toContainEqual(expect.objectContaining({ event: "dropped", data: { oversized_line: 1 } }));
  });

  it("with an endless line counts one loss, and ends as silence", async () => {
    const pour = (stream) => {
      stream.on("drain", () => stream.write("x".repeat(100_000)));
      stream.write(`event: ui\ndata: ${"x".repeat(100_000)}`);
    };
    expect((await watchWhile(pour, { idle_timeout_seconds: 2 })).result).toMatchObject({
      stopped_reason: "idle",
      dropped_by_type: { ui: 1 },
      history_complete: false,
      incomplete_reasons: ["oversized_line"],
    });
  });

  it.each([
    ["ends", (stream) => stream.end(), "eof", []],
    ["is cut", (stream) => stream.destroy(), "reader_error:the connection to MiMo was cut", ["reader_error"]],
  ])("that %s in mid-frame keeps the whole frames", async (_, end, reason, more) => {
    const { result } = await watchWhile((stream) =>
      stream.write(`${frame("busy")}event: ui\ndata: {"te`, () => end(stream)),
    );
    expect(types(result)).toBe("meta idle busy");
    expect(result).toMatchObject({ stopped_reason: reason, incomplete_reasons: ["cut_frame", ...more] });
  });

  it("that stalls ends as silence, or as unresponsive if it never opened", async () => {
    const opens = await startImpostor((_, response) =>
      response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders(),
    );
    const mute = await startImpostor(() => {});
    const results = [await startMimo(), opens, mute].map((server) =>
      connect(server).watch({ idle_timeout_seconds: 1 }),
    );
    expect(await Promise.all(results)).toMatchObject([
      { stopped_reason: "idle", event_count: 2 },
      { stopped_reason: "idle_no_events" },
      { ok: false, code: "unresponsive", error: expect.stringContaining("within 5 s") },
    ]);
  });

  it("that echoes the token shows none of it, even where the text is cut", async () => {
    const { result, mimo, recorded } = await watchWhile((stream, { token }) =>
      stream.end(`: ${token}\n\n${frame(token, { [token]: token, text: "x".repeat(1990) + token })}`),
    );
    expect(result.events[2]).toMatchObject({ type: "***", text: `${"x".repeat(1990)}***` });
    expect(JSON.stringify([result, recorded()])).not.toContain(mimo.token.slice(0, 10));
  });
});

describe("a refusal", () => {
  it("by 401 gives the status, the body and the cure", async () => {
    const mimo = await startMimo();
    writeFileSync(mimo.descriptor, JSON.stringify({ port: mimo.port, token: "out-of-date" }));
    expect(await connect(mimo).watch()).toEqual({
      ok: false,
      code: "blocked",
      http: 401,
      error: expect.stringContaining("Restart MiMo"),
      body: { code: "unauthorized", message: "invalid or missing token" },
    });
  });

  it.each([
    [1, "Bearer ***"],
    [1000, null],
  ])("that echoes the token %i times hides it", async (times, body) => {
    const impostor = await startImpostor(({ headers }, response) =>
      response.writeHead(503).end(headers.authorization.repeat(times)),
    );
    expect(await connect(impostor).watch()).toMatchObject({ code: "busy", http: 503, body });
  });

  it("by a redirect is not followed", async () => {
    const reached = vi.fn();
    const other = await startImpostor(reached);
    const impostor = await startImpostor((_, response) =>
      response.writeHead(307, { location: `http://127.0.0.1:${other.port}/` }).end(),
    );
    expect(await connect(impostor).watch()).toMatchObject({ code: "unsupported", http: 307 });
    expect(reached).not.toHaveBeenCalled();
  });

  it("of the connection names the stale descriptor", async () => {
    const impostor = await startImpostor();
    impostor.server.on("connection", (socket) => socket.destroy());
    expect(await connect(impostor).watch()).toMatchObject({
      code: "unresponsive",
      error: expect.stringContaining(`${impostor.descriptor} may be stale`),
    });
  });
});

it("reads the descriptor at each use: missing, half-written, then with a BOM and CRLF", async () => {
  const mimo = await startMimo();
  const { watch } = connect(mimo);
  const whole = readFileSync(mimo.descriptor, "utf8");
  rmSync(mimo.descriptor);
  expect(await watch()).toMatchObject({ code: "not_found", error: expect.stringContaining("Start MiMo") });
  writeFileSync(mimo.descriptor, whole.slice(0, -3));
  expect(await watch()).toMatchObject({ code: "invalid", error: expect.stringContaining("half-written") });
  writeFileSync(mimo.descriptor, `\ufeff${whole.replaceAll(",", ",\r\n")}\r\n`);
  expect(await watch({ max_events: 2 })).toMatchObject({ ok: true, event_count: 2 });
});

it("100,000 events that nobody reads leave memory flat, and received = delivered + dropped", async () => {
  setFlagsFromString("--expose-gc");
  const gc = runInNewContext("gc");
  const mimo = await startMimo();
  const { core, counters } = connect(mimo);
  const since = core.journal.cursor;
  const meter = counters.meter("mimo_stream");
  const subscription = core.mimo.events(await readDescriptor([mimo.descriptor]), mimo.session).subscribe();
  const stream = await streamOf(mimo);
  const batch = ["busy", "text-partial", "ui", "ui"].map((type) => frame(type, { text: "x".repeat(500) })).join("");
  let sent = 2;
  const heapAfter = async (count) => {
    for (const goal = sent + count; sent < goal; sent += 100) {
      if (!stream.write(batch.repeat(25))) await once(stream, "drain");
    }
    stream.write(frame("idle"));
    sent++;
    await expect.poll(() => meter.produced, PATIENT).toBe(sent);
    gc();
    return process.memoryUsage().heapUsed;
  };
  const warm = await heapAfter(10_000);
  // They are 50 MB, and the journal's ring may still fill to 2,000 of them.
  expect((await heapAfter(100_000)) - warm).toBeLessThan(5 * 2 ** 20);
  subscription.unsubscribe();

  const { events, lost } = core.journal.read({ since, maxEvents: Infinity });
  expect(meter.delivered + meter.lost).toBe(sent);
  expect(events.length + lost).toBeGreaterThanOrEqual(meter.delivered);
  expect(events).toContainEqual(expect.objectContaining({ event: "dropped", data: { overflow: expect.any(Number) } }));
  expect(Object.keys(meter.dropped).sort()).toEqual(["conflated", "overflow"]);
  expect(events.at(-1).event).toBe("idle");
});
