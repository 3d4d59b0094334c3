import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { startPrivateDesktop } from "../../adapters/private-desktop/index.js";
import { BOUNDED } from "../support/bounded.js";

function running(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

async function start(options) {
  const desktop = await startPrivateDesktop(options);
  onTestFinished(() => desktop.stop());
  return desktop;
}

const firstLine = async (child) => (await once(createInterface(child.stdout), "line"))[0];

function accessibilityOn({ env }) {
  const get = ["org.freedesktop.DBus.Properties.Get", "string:org.a11y.Status", "string:IsEnabled"];
  const args = ["--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus", ...get];
  return execFileSync("dbus-send", args, { ...BOUNDED, env, encoding: "utf8" }).includes("true");
}

afterEach(() => vi.unstubAllEnvs());

it("is a desktop of its own, open only to holders of its cookie", async () => {
  for (const name of ["DISPLAY", "WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "XDG_CONFIG_HOME", "DESKWATCH_HOME"]) {
    vi.stubEnv(name, "the-person");
  }
  const desktop = await start({ width: 800, height: 600 });
  const { env } = desktop;
  expect(Object.values(env)).not.toContain("the-person");
  expect(execFileSync("xdotool", ["getdisplaygeometry"], { ...BOUNDED, env, encoding: "utf8" })).toBe("800 600\n");
  expect(
    spawnSync("xdotool", ["getdisplaygeometry"], { ...BOUNDED, env: { ...env, XAUTHORITY: "/dev/null" } }).status,
  ).toBe(1);
  expect(accessibilityOn(desktop)).toBe(true);
});

it("stops everything: stopped programs, stubborn ones and their children", async () => {
  const desktop = await start({ accessibility: false });
  expect(accessibilityOn(desktop)).toBe(false);
  const stubborn = desktop.spawn("sh", ["-c", "trap '' TERM; sleep 600 & echo $!; wait"], { stdio: "pipe" });
  const pids = [...Object.values(desktop.pids), stubborn.pid, Number(await firstLine(stubborn))];
  expect(pids.every(running)).toBe(true);
  process.kill(desktop.pids.xServer, "SIGSTOP");
  await desktop.stop();
  await expect.poll(() => pids.filter(running)).toEqual([]);
  expect(existsSync(desktop.dir)).toBe(false);
  expect(() => desktop.spawn("true")).toThrow(/was stopped/);
});

it.each(["exit", "SIGINT", "SIGKILL"])("leaves nothing behind after its owner's %s", async (ending) => {
  const script = `
    import { startPrivateDesktop } from "./dist/adapters/private-desktop/index.js";
    console.log(JSON.stringify(await startPrivateDesktop()));
    process.stdin.resume();`;
  const owner = spawn(process.execPath, ["--input-type=module", "-e", script]);
  const { pids, dir } = JSON.parse(await firstLine(owner));
  if (ending === "exit") owner.stdin.end();
  else owner.kill(ending);
  await expect.poll(() => [...Object.values(pids).filter(running), existsSync(dir)]).toEqual([false]);
});

it("names the packages of missing programs", async () => {
  vi.stubEnv("PATH", "/nonexistent");
  await expect(startPrivateDesktop()).rejects.toThrow("apt-get install xvfb dbus openbox");
});

it("says which part did not start", async () => {
  await expect(startPrivateDesktop({ width: Number.NaN })).rejects.toThrow(/Xvfb did not start/);
});
