/** The guards that depend on real devices, windows or processes. test/engine/pipeline/guards.test.ts has the others. */
import { randomUUID } from "node:crypto";
import { copyFileSync } from "node:fs";
import { basename, join } from "node:path";
import sharp from "sharp";
import { beforeAll, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { StandInMimo } from "../../adapters/mimo/stand-in.js";
import type { Fixture } from "../support/fixture.js";
import { CLI, type Connection, startProduct } from "../support/product.js";
import { ok, refused, waitFor } from "../support/results.js";
import { useLinuxStage } from "../support/stage.js";

const stage = useLinuxStage();
const window = "Fixture";
let fixture: Fixture;
beforeAll(async () => {
  fixture = await stage.open("gtk3");
});
beforeEach(() => fixture.send("reset"));

async function expectBlocked(client: Connection, why: RegExp, args = {}) {
  const failure = await refused(client, "click", { window, target: "Count", ...args });
  expect(failure).toMatchObject({ code: "blocked", delivered: "no", message: expect.stringMatching(why) });
  expect((await fixture.state()).count).toBe(0);
}

async function expectFree(client = stage.client) {
  await ok(client, "click", { window, target: "Count" });
  await expect.poll(async () => (await fixture.state()).count).toBe(1);
}

it("sends no real input while the person holds a key", async () => {
  await stage.xdotool("keydown", "ctrl");
  await expectBlocked(stage.client, /holding Control/, { route: "foreground" });
  await stage.xdotool("keyup", "ctrl");
});

it("stays paused through a restart, and can still look", async () => {
  await stage.product.cli(["pause"]);
  await expectBlocked(stage.client, /deskwatch resume/);
  await stage.product.cli(["stop"]);
  await expectBlocked(stage.client, /deskwatch resume/);
  expect((await ok(stage.client, "map", { window })).text).toContain('button "Count"');
  await stage.product.cli(["resume"]);
  await expectFree();
});

it("guards an ignored application's window that is in no list", async () => {
  const { app } = (await ok(stage.client, "map", { window })).data.window;
  const wary = await stage.product.connect({ env: { DESKWATCH_IGNORE: app } });
  const point = { x: 1140, y: 640 };
  const isBlack = async (client: Connection) => {
    const { image } = await ok(client, "shot", { region: [point.x, point.y, 20, 20], format: "png" });
    return (await sharp(image?.data).removeAlpha().raw().toBuffer()).every((byte) => byte === 0);
  };
  await fixture.send("palette");
  await expect.poll(() => isBlack(stage.client)).toBe(false);
  expect(await isBlack(wary)).toBe(true);
  const drag = { x: 1250, y: 640, to_x: point.x, to_y: point.y };
  for (const [tool, args] of Object.entries({ click: point, drag })) {
    expect(await refused(wary, tool, args), tool).toMatchObject({
      delivered: "no",
      message: expect.stringContaining("off limits"),
    });
  }
  await ok(stage.client, "click", point);
  await expect.poll(async () => (await fixture.state()).count).toBe(1);
});

it("holds a MiMo turn by the corner, and ends the wait for one by Escape", async () => {
  const mimo = await StandInMimo.start(stage.product.home);
  onTestFinished(() => mimo.close());
  mimo.onTurn = vi.fn();
  const client = await stage.product.connect({ env: { DESKWATCH_MIMO_DESCRIPTOR: mimo.descriptor } });
  const turn = { session_id: "ses_stand_in", message: "Hi", model: "xiaomi/test", idle_timeout_seconds: 30 };
  await stage.xdotool("mousemove", 0, 0);
  for (const tool of ["mimo_send_message", "mimo_send_and_watch"])
    expect(await refused(client, tool, turn)).toMatchObject({
      code: "blocked",
      error: expect.stringContaining("corner"),
    });
  expect(mimo.onTurn).not.toHaveBeenCalled();

  await stage.xdotool("mousemove", 700, 700);
  const waiting = ok(client, "mimo_send_and_watch", { ...turn, timeout_seconds: 50 });
  await expect.poll(() => mimo.onTurn).toHaveBeenCalled();
  await stage.xdotool("key", "Escape");
  expect(JSON.parse((await waiting).text)).toMatchObject({
    stopped_reason: "escape",
    next_action: expect.stringContaining("Escape"),
  });
});

it("ends no other client's relay or host, by name, id or window, nor another daemon", async () => {
  const { desktop, product } = stage;
  // Copies with names of their own, so that no other process can match.
  const [terminal, node] = ["host", "relay"].map((name) => join(product.home, `${name}-${randomUUID()}`));
  copyFileSync("/usr/bin/xterm", terminal);
  copyFileSync(process.execPath, node);
  const clients = async () => (await ok(stage.client, "status")).data.daemon.clients;
  const bystander = desktop.spawn(node, ["-e", "setTimeout(Object, 170000)"]);
  const env = { DESKWATCH_HOME: product.home, DESKWATCH_MIMO_EXECUTABLE: terminal };
  const agent = await product.connect({ args: ["--tools", "core,autoit,mimo"], env });
  const before = await clients();
  const host = desktop.spawn(terminal, ["-title", "Other host", "-e", node, CLI, "serve"], { env });
  onTestFinished(() => void host.kill());
  await expect.poll(clients).toBe(before + 1);
  await waitFor(agent, { window: "Other host" });
  const other = await startProduct();
  onTestFinished(() => other.stop());
  const stranger = await other.connect();

  await ok(agent, "processClose", { process: basename(node) });
  await expect.poll(() => bystander.signalCode).toBe("SIGKILL");
  const names = [basename(node), basename(terminal), host.pid, stranger.pid, other.daemonPid()];
  for (const [tool, args] of [
    ...names.map((name) => ["processClose", { process: `${name}` }]),
    ["winClose", { title: "Other host" }],
    ["windows", { action: "close", window: "Other host" }],
    ["mimo_quit", { force: true }],
  ]) {
    expect((await agent.call(tool, args)).text, JSON.stringify(args)).toContain("never ended");
  }
  expect([await clients(), host.exitCode, host.signalCode]).toEqual([before + 1, null, null]);
});
