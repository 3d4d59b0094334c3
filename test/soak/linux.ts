/** A private X11 desktop, whose accessibility bus and X server can be killed and brought back. */
import { execFile } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { type PrivateDesktop, startPrivateDesktop } from "../../adapters/private-desktop/index.js";
import { isAlive } from "../../src/base/home.js";
import { startFixture, type Toolkit } from "../support/fixture.js";
import { startProduct } from "../support/product.js";
import { eventually } from "./loops.js";
import type { Machine, MachineOptions, Part } from "./machine.js";

const path = (file: string | URL) => (file instanceof URL ? fileURLToPath(file) : file);
const OUTSIDER = ["outsider.cjs", "../../package.json"].map((file) => path(new URL(file, import.meta.url)));

const run = async ({ env }: PrivateDesktop, program: string, ...args: string[]) =>
  (await promisify(execFile)(program, args, { env })).stdout.trim();

/** The session bus starts a new one for whoever asks first, as on a real desktop. */
function accessibilityBus(desktop: PrivateDesktop): Part {
  const send = (...args: string[]) => run(desktop, "dbus-send", "--print-reply=literal", ...args);
  const pid = async () => {
    const address = await send("--session", "--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress");
    const bus = "org.freedesktop.DBus";
    const reply = await send(
      `--bus=${address}`,
      `--dest=${bus}`,
      "/",
      `${bus}.GetConnectionUnixProcessID`,
      `string:${bus}`,
    );
    return Number(reply.split(" ").at(-1));
  };
  let killed = 0;
  return {
    name: "accessibility bus",
    async kill() {
      killed = await pid();
      process.kill(killed, "SIGKILL");
    },
    restore: () => eventually("a new accessibility bus", async () => (await pid()) !== killed),
  };
}

/** It comes back under the same name, as when a display manager starts it again. */
function xServer(desktop: PrivateDesktop): Part {
  const { env, dir } = desktop;
  let pid = desktop.pids.xServer;
  return {
    name: "X server",
    async kill() {
      process.kill(pid, "SIGKILL");
      await eventually("the X server's end", () => !isAlive(pid));
    },
    async restore() {
      const flags = ["-screen", "0", "1920x1080x24", "-auth", env.XAUTHORITY, "-nolisten", "tcp", "-noreset"];
      pid = desktop.spawn("Xvfb", [env.DISPLAY, ...flags]).pid as number;
      await eventually("a new X server", () => run(desktop, "xdotool", "getmouselocation"));
      const marker = join(dir, "openbox.ready");
      rmSync(marker);
      desktop.spawn("openbox", ["--sm-disable", "--startup", `touch ${marker}`]);
      await eventually("a new window manager", () => existsSync(marker));
    },
  };
}

export async function startLinux(options: MachineOptions): Promise<Machine> {
  const desktop = await startPrivateDesktop();
  const product = await startProduct({ env: { ...desktop.env, ...options.env(path) }, config: options.config(path) });
  return {
    product,
    secondProduct: () => startProduct({ env: desktop.env }),
    helpers: ["x11", "atspi"],
    relays: ["relay", "deaf relay"],
    parts: [accessibilityBus(desktop), xServer(desktop)],
    toolkits: ["gtk3", "qt", "gtk4", "chromium"],
    open: (toolkit, title) => startFixture(desktop, toolkit as Toolkit, { title }),
    kill: async (pids) => {
      for (const pid of pids) process.kill(pid, "SIGKILL");
    },
    handles: async (pids) => pids.map((pid) => readdirSync(`/proc/${pid}/fd`).length),
    down: async () => JSON.parse(await run(desktop, process.execPath, ...OUTSIDER, "down")),
    stop: () => product.stop().finally(() => desktop.stop()),
  };
}
