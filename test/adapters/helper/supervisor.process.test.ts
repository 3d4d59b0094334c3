import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { proxyPort } from "../../../dist/adapters/helper/proxy.js";
import { Supervisor } from "../../../dist/adapters/helper/supervisor.js";
import { Counters } from "../../../dist/streams/counters.js";
import { DeskError } from "../../../dist/streams/errors.js";
import { NEVER_ABORTED as signal } from "../../../dist/streams/wait.js";

const posix = process.platform !== "win32";

function workspace(...marks) {
  const folder = mkdtempSync(join(tmpdir(), "deskwatch helper "));
  for (const name of ["notes", ...marks]) writeFileSync(join(folder, name), "");
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const notes = () => readFileSync(join(folder, "notes"), "utf8").split("\n").filter(Boolean);
  return { folder, notes, env: { ...process.env, FOLDER: folder } };
}

function start({ marks = [], limits = {}, module = "./adapter.mjs" } = {}) {
  const { folder, notes, env } = workspace(...marks);
  const log = { error: vi.fn(), warn: vi.fn(), info: vi.fn(), debug: vi.fn() };
  const counters = new Counters();
  const options = { name: "test", ports: ["input"], env, log, counters, limits };
  const supervisor = new Supervisor({ ...options, module: new URL(module, import.meta.url) });
  onTestFinished(() => supervisor.close());
  return { supervisor, port: proxyPort("input", supervisor), folder, notes, log, counters };
}

function alive(pid) {
  try {
    process.kill(pid, 0);
    // An orphan stays a zombie where nothing reaps it.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

const failure = (call) => call.then(expect.unreachable, (error) => error);

describe("calls", () => {
  it("wait for the start, and carry plain data and bytes", async () => {
    const { supervisor, port } = start();
    expect(supervisor.status()).toMatchObject({ state: "starting" });
    const value = { text: "สวัสดี 🙂", data: new Uint8Array(300_000).fill(7), none: undefined };
    const echoed = await port.echo(value, signal);
    expect({ ...echoed, data: Buffer.compare(echoed.data, value.data) }).toEqual({ ...value, data: 0 });
    expect(supervisor.status()).toMatchObject({ state: "running", pid: await port.pid(signal), restarts: 0 });
    expect(await Promise.resolve(port)).toBe(port);
  });

  it("keep apart two pictures that cross in parts at once", async () => {
    const { port } = start();
    const pictures = [25_000_001, 13_000_000].map((size) => ({ size, data: randomBytes(size) }));
    const echoed = await Promise.all(pictures.map((picture) => port.echo(picture, signal)));
    expect(echoed.map(({ size, data }, at) => [size, Buffer.compare(data, pictures[at].data)])).toEqual([
      [25_000_001, 0],
      [13_000_000, 0],
    ]);
  });

  it("fail with the adapter's own error, and cost the helper nothing", async () => {
    const { supervisor, port } = start();
    const error = await failure(port.refuse(signal));
    expect(error).toBeInstanceOf(DeskError);
    expect(error).toMatchObject({ code: "covered", delivered: "no", data: { by: ["7"] } });
    expect(await failure(port.trip(signal))).toMatchObject({
      code: "interrupted",
      cause: expect.stringContaining("TypeError: a bug"),
    });
    expect(await failure(port.unclonable(signal))).toMatchObject({ code: "interrupted" });
    expect(await failure(port.missing(signal))).toMatchObject({ code: "unsupported", delivered: "no" });
    expect(supervisor.status()).toMatchObject({ state: "running", restarts: 0 });
  });

  it("reject after an abort only once the adapter has stopped, with the signal's reason", async () => {
    const { port, notes } = start({ limits: { cancelMs: 30_000 } });
    const controller = new AbortController();
    const typing = failure(port.type(controller.signal));
    await expect.poll(notes).toContain("typing");
    controller.abort(new DeskError("timeout", "Too long."));
    expect(await typing).toMatchObject({ code: "timeout", message: "Too long.", delivered: "yes" });
    expect(notes()).toContain("stopped typing");
    expect(await failure(port.hang(controller.signal))).toMatchObject({ code: "timeout" });
    expect(notes()).not.toContain("hanging");
  });

  it("give up on an abort that is not acknowledged, and still count against the bound", async () => {
    const { port, counters } = start({ limits: { cancelMs: 20, maxCalls: 1 } });
    const waiting = port.pid(signal);
    expect(await failure(port.pid(signal))).toMatchObject({ code: "busy", delivered: "no" });
    await waiting;
    const controller = new AbortController();
    const hung = failure(port.hang(controller.signal));
    controller.abort();
    expect(await hung).toMatchObject({ code: "cancelled", delivered: "unknown" });
    expect(await failure(port.pid(signal))).toMatchObject({ code: "busy", delivered: "no" });
    expect(counters.read().test_calls).toEqual({ produced: 4, delivered: 1, dropped: { busy: 2, cancelled: 1 } });
  });
});

describe("streams", () => {
  it("are subscribed on demand, and keep their order with replies", async () => {
    const { port, notes } = start();
    await port.pid(signal);
    expect(notes()).toEqual(["opening"]);
    const seen = [];
    const subscription = port.values$.subscribe((value) => seen.push(value));
    const expected = [expect.stringContaining("hello")];
    for (let round = 0; round < 20; round++) {
      const reply = port.between("before", "after", signal).then(() => seen.push("reply"));
      // Blocks, so that all three messages tend to be read at once.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      await reply;
      expected.push("before", "reply", "after");
      await expect.poll(() => seen.length).toBe(expected.length);
    }
    expect(seen).toEqual(expected);
    subscription.unsubscribe();
    await expect.poll(notes).toContain("unsubscribed");
  });

  it.each([
    ["an error", (port) => port.breakStream(signal)],
    ["more than the channel holds", (port) => port.flood(20_000, signal)],
  ])("start again in a new helper after %s", async (_, provoke) => {
    const { port } = start();
    const greetings = [];
    port.values$.subscribe((value) => typeof value === "string" && greetings.push(value));
    await provoke(port).catch(() => {});
    await expect.poll(() => new Set(greetings).size).toBe(2);
  });
});

describe("a helper that ends", () => {
  it("costs only the calls in flight", async () => {
    const { supervisor, port } = start();
    const seen = [];
    port.values$.subscribe((value) => seen.push(value));
    const before = await port.pid(signal);
    const hung = failure(port.hang(signal));
    process.kill(before, "SIGKILL");
    expect(await hung).toMatchObject({ code: "interrupted", delivered: "unknown" });
    const after = await port.pid(signal);
    expect(seen).toEqual([`hello from ${before}`, `hello from ${after}`]);
    expect(supervisor.status()).toMatchObject({ state: "running", pid: after, restarts: 1 });
  });

  it.each([
    ["giveUp", "the display is gone"],
    ["throwLater", "nobody catches this"],
  ])("by %s closes its adapter first, and names the cause", async (method, cause) => {
    const { port, notes } = start();
    expect((await failure(port[method](signal))).message).toContain(cause);
    await port.pid(signal);
    expect(notes()).toEqual(["opening", "hanging", "closed", "opening"]);
  });

  it("at each start is restarted ever more slowly, and calls don't wait for ever", async () => {
    const timers = vi.spyOn(globalThis, "setTimeout");
    onTestFinished(() => timers.mockRestore());
    const { port } = start({ marks: ["crash"], limits: { restartMs: [13, 53], deadlineMs: 3000 } });
    expect(await failure(port.pid(signal))).toMatchObject({ code: "interrupted", delivered: "no" });
    const pauses = () => timers.mock.calls.map(([, ms]) => ms).filter((ms) => [13, 26, 52, 53].includes(ms));
    await expect.poll(() => pauses().slice(0, 4)).toEqual([13, 26, 52, 53]);
  });

  it("is replaced when it is frozen", async () => {
    const { port } = start({ limits: { deadlineMs: 4000 } });
    const frozen = await port.pid(signal);
    if (posix) process.kill(frozen, "SIGSTOP");
    const error = await failure(port.hang(signal));
    expect(error).toMatchObject({ code: "interrupted", delivered: "unknown" });
    expect(error.message).toContain("did not answer input.hang within 4 s");
    expect(await port.pid(signal)).not.toBe(frozen);
    expect(alive(frozen)).toBe(false);
  });
});

describe("an adapter that doesn't open", () => {
  it("may take longer than a call waits for it", async () => {
    const { supervisor, port, folder } = start({ marks: ["slow"], limits: { deadlineMs: 50 } });
    expect(await failure(port.pid(signal))).toMatchObject({ code: "interrupted", delivered: "no" });
    rmSync(join(folder, "slow"));
    await expect.poll(() => supervisor.status()).toMatchObject({ state: "running", restarts: 0 });
  });

  it("is replaced in the end", async () => {
    const { supervisor, log } = start({ marks: ["slow"], limits: { startMs: 50 } });
    await expect.poll(() => supervisor.status().restarts).toBeGreaterThan(0);
    expect(log.warn.mock.calls[0][0]).toContain("did not start within 0.05 s");
  });

  it("gives calls its error, until the desktop appears", async () => {
    const { supervisor, port, folder, log } = start({ marks: ["no-desktop"], limits: { retryMs: [10, 10] } });
    const seen = [];
    port.values$.subscribe((value) => seen.push(value));
    const problem = "No display. Start one.";
    expect(await failure(port.pid(signal))).toMatchObject({ code: "no_desktop", message: problem, delivered: "no" });
    await expect.poll(() => supervisor.status().restarts).toBeGreaterThan(1);
    expect(supervisor.status()).toMatchObject({ state: "down", problem });
    expect(log.warn).toHaveBeenCalledTimes(1);
    rmSync(join(folder, "no-desktop"));
    await expect.poll(() => seen).toHaveLength(1);
    expect(await port.echo(1, signal)).toBe(1);
  });

  it("names a module that can't be loaded", async () => {
    const { port } = start({ module: "./absent.mjs" });
    expect((await failure(port.pid(signal))).message).toContain("absent.mjs");
  });
});

describe("the end", () => {
  it.each([[[]], [["stuck"]]])("closes the adapter and leaves no process (%j)", async (marks) => {
    const { supervisor, port, notes } = start({ marks });
    const pid = await port.pid(signal);
    const hung = failure(port.hang(signal));
    await supervisor.close();
    expect(alive(pid)).toBe(false);
    expect(notes()).toContain("closed");
    expect(await hung).toMatchObject({ code: "interrupted", delivered: "unknown" });
    expect(await failure(port.pid(signal))).toMatchObject({ code: "interrupted", delivered: "no" });
  });

  it("leaves no process when it comes during the start", async () => {
    const { supervisor } = start();
    const { pid } = supervisor.status();
    await supervisor.close();
    expect(alive(pid)).toBe(false);
  });

  it("of the daemon, by SIGKILL, takes the helper along", async () => {
    const { env, notes } = workspace("stuck");
    const parent = spawn(process.execPath, [fileURLToPath(new URL("./parent.mjs", import.meta.url))], { env });
    const pid = Number(String(await once(parent.stdout, "data")));
    expect(alive(pid)).toBe(true);
    parent.kill("SIGKILL");
    await expect.poll(() => alive(pid)).toBe(false);
    // Windows ends a process's children with it.
    if (posix) expect(notes()).toContain("closed");
  });

  if (posix) {
    it("comes by SIGTERM, but not by the terminal's SIGINT", async () => {
      const { port, notes } = start();
      const pid = await port.pid(signal);
      process.kill(pid, "SIGINT");
      expect(await port.pid(signal)).toBe(pid);
      const typing = failure(port.type(signal));
      await expect.poll(notes).toContain("typing");
      process.kill(pid, "SIGTERM");
      expect(await typing).toMatchObject({ code: "interrupted", delivered: "unknown" });
      expect(notes()).toContain("closed");
    });
  }
});

it("logs what the adapter logs, and a bounded part of its stderr", async () => {
  const { port, log, counters } = start();
  await port.shout(100_000, signal);
  expect(log.info).toHaveBeenCalledWith("shouting", { chars: 100_000, helper: "test" });
  await expect
    .poll(() => counters.read().test_stderr)
    .toEqual({ produced: 100_000, delivered: 32_768, dropped: { overflow: 67_232 } });
  expect(log.warn.mock.calls.map(([, { text }]) => text).join("")).toHaveLength(32_768);
});
