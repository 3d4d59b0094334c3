import type { ChildProcess } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { type PrivateDesktop, startPrivateDesktop } from "../../adapters/private-desktop/index.js";
import { locate } from "../../src/base/home.js";
import { ServiceFiles } from "../../src/client/start/service-files.js";
import { keep } from "../../src/service/keeper.js";
import { type Fixture, startFixture } from "../support/fixture.js";
import { type Connection, type Product, startProduct } from "../support/product.js";
import { changesIn, cursorNow, ok, refused, waitFor, watchUntil } from "../support/results.js";

/** A screen locker: it covers the screen, and takes the keyboard and the pointer. */
const LOCKER = `
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk, Gdk
window = Gtk.Window(type=Gtk.WindowType.POPUP, default_width=1920, default_height=1080)
def grab(*_):
    seat = window.get_display().get_default_seat()
    print(seat.grab(window.get_window(), Gdk.SeatCapabilities.ALL, False, None, None, None).value_nick, flush=True)
window.connect("map-event", grab)
window.show()
Gtk.main()`;

/** Far above the numbers that servers pick for themselves, so that none takes it while ours is down. */
function freeDisplay(): number {
  const number = randomInt(1000, 30_000);
  return existsSync(`/tmp/.X${number}-lock`) ? freeDisplay() : number;
}

const DISPLAY = `:${freeDisplay()}`;
const ending = new AbortController();
let desktop: PrivateDesktop;
let product: Product;
let client: Connection;
let files: ServiceFiles;
let kept: Promise<void>;
let xServer: ChildProcess;
let app: Fixture;
let named = false;

const spawn: PrivateDesktop["spawn"] = (command, args, options) =>
  desktop.spawn(command, args, { ...options, env: { ...options?.env, DISPLAY } });

beforeAll(async () => {
  desktop = await startPrivateDesktop();
  product = await startProduct({ env: { ...desktop.env, DISPLAY } });
  const place = () => locate({ ...desktop.env, DESKWATCH_HOME: product.home, DISPLAY: named ? DISPLAY : undefined });
  files = new ServiceFiles(place());
  kept = keep({ locate: place, yielding: false, signal: ending.signal });
});
afterAll(async () => {
  ending.abort();
  await kept;
  await product?.stop();
  await desktop?.stop();
});

async function startDisplay() {
  const args = [DISPLAY, "-displayfd", "1", "-auth", `${desktop.env.XAUTHORITY}`, "-nolisten", "tcp", "-noreset"];
  xServer = spawn("Xvfb", [...args, "-screen", "0", "1920x1080x24"], { stdio: ["ignore", "pipe", "ignore"] });
  await once(xServer.stdout as NodeJS.ReadableStream, "data");
  const marker = join(desktop.dir, `openbox-${xServer.pid}`);
  spawn("openbox", ["--sm-disable", "--startup", `touch ${marker}`]);
  await expect.poll(() => existsSync(marker)).toBe(true);
}

const capabilities = async () => (await ok(client, "status")).data.capabilities;

async function openApplication() {
  await expect.poll(capabilities).toMatchObject({ windows: true, accessibility: true });
  app = await startFixture({ dir: desktop.dir, spawn }, "gtk3");
  await waitFor(client, { window: "Fixture", target: 'button "Count"' });
}

/** Real input arrives, events flow, and the daemon is still the first. */
async function expectWorking() {
  const { count } = await app.state();
  await ok(client, "click", { window: "Fixture", target: 'button "Count"', route: "foreground" });
  await expect.poll(async () => (await app.state()).count).toBe(count + 1);
  const since = await cursorNow(client);
  await app.send("status Alive");
  await watchUntil(client, since, (events) => changesIn(events).some(({ name }) => name === "Alive"));
  expect(files.keeper()).toMatchObject({ daemon: product.daemonPid(), restarts: 0 });
}

it("waits for a desktop to be named, and then for its display to come up", async () => {
  await expect.poll(() => files.keeper()?.problem).toContain("waiting for a desktop");
  named = true;
  await expect.poll(() => files.keeper()?.daemon).toBeDefined();
  client = await product.connect();
  expect((await refused(client, "windows")).code).toBe("no_desktop");
  await startDisplay();
  await openApplication();
  await expectWorking();
});

it("survives a locked screen", async () => {
  const locker = spawn("/usr/bin/python3", ["-c", LOCKER], { stdio: ["ignore", "pipe", "ignore"] });
  expect(String(await once(locker.stdout as NodeJS.ReadableStream, "data"))).toContain("success");
  expect((await ok(client, "windows")).text).toContain("Fixture");
  locker.kill();
  await once(locker, "exit");
  await expectWorking();
});

it("survives being frozen with the desktop, as in sleep", async () => {
  const { daemon, helpers } = (await ok(client, "status")).data;
  const pids = [daemon, ...helpers, xServer, app].map(({ pid }) => pid);
  const waiting = ok(client, "watch", { window: "Fixture", since: await cursorNow(client), timeout_s: 1 });
  for (const pid of pids) process.kill(pid, "SIGSTOP");
  // The sleep itself, longer than the wait that is under way.
  await new Promise((resolve) => setTimeout(resolve, 1500));
  for (const pid of pids) process.kill(pid, "SIGCONT");
  await waiting;
  await expectWorking();
});

it("survives a restart of the display", async () => {
  const since = await cursorNow(client);
  xServer.kill();
  await once(xServer, "exit");
  await expect.poll(capabilities).toMatchObject({ windows: false });
  await startDisplay();
  await expect.poll(capabilities).toMatchObject({ windows: true });
  await watchUntil(client, since, (events) => events.some((event) => event.kind === "window" && event.op === "closed"));
  await openApplication();
  await expectWorking();
});

it("survives a restart of the accessibility bus", async () => {
  const restarts = async () => (await ok(client, "status")).data.helpers[1].restarts;
  const before = await restarts();
  // The session bus starts another when it is asked for one.
  process.kill(-desktop.pids.accessibilityBus, "SIGKILL");
  await expect.poll(restarts).toBeGreaterThan(before);
  // GTK 3 never joins a second bus, so its old tree must not pass for a current one.
  const old = await client.call("map", { window: "Fixture" });
  expect(old.isError || old.data.stale || old.data.incomplete, old.text).toBe(true);
  await app.stop();
  await openApplication();
  await expectWorking();
});
