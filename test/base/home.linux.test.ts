import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it, vi } from "vitest";
import { startPrivateDesktop } from "../../adapters/private-desktop/index.js";
import { sessionEnvironment } from "../../adapters/session/environment.js";
import { sessionOf, systemdDesktops, windowManagerDesktops } from "../../adapters/session/linux.js";
import { daemonDesktops, locate, makePrivateDir } from "../../src/base/home.js";

const dir = mkdtempSync(join(tmpdir(), "deskwatch-place-"));
afterAll(() => rmSync(dir, { recursive: true }));

function put(path: string, content: string, mode = 0o600) {
  mkdirSync(join(dir, path, ".."), { recursive: true, mode: 0o700 });
  writeFileSync(join(dir, path), content, { mode });
}

const session = (DISPLAY: string) => ({
  DISPLAY,
  XAUTHORITY: `/auth${DISPLAY}`,
  XDG_RUNTIME_DIR: dir,
  XDG_CONFIG_HOME: "/conf",
  DBUS_SESSION_BUS_ADDRESS: "unix:path=/bus",
});

it("leads a stripped environment to the daemon and config of the full one", () => {
  const { env: _, ...full } = locate({ HOME: "/home/a", ...session(":1.0") }, []);
  const stripped = locate({ HOME: "/home/a" }, [() => [], () => [session(":1"), session(":1")], () => [session(":2")]]);
  expect(stripped).toMatchObject({ ...full, env: session(":1"), configFile: "/conf/deskwatch/config.json" });
});

it("gives each desktop its own daemon, and fills in only from the one that is named", () => {
  const sources = [() => [session(":1"), session(":2")]];
  const [one, two] = [locate({ DISPLAY: ":1" }, sources), locate({ DISPLAY: ":2" }, sources)];
  expect(two.env.XAUTHORITY).toBe("/auth:2");
  expect(one.runDir).not.toBe(two.runDir);
  expect(locate({ DISPLAY: ":3" }, sources).env).toEqual({ DISPLAY: ":3" });
});

it("picks none of several desktops, and says so", () => {
  const place = locate({}, [() => [session(":2"), session(":1")]]);
  expect(place).toMatchObject({ desktop: undefined, doubt: expect.stringContaining("(:1, :2). Set DISPLAY") });
});

it("searches for nothing under DESKWATCH_HOME", () => {
  const source = vi.fn();
  expect(locate({ DESKWATCH_HOME: "home" }, [source])).toMatchObject({
    desktop: undefined,
    configFile: join(process.cwd(), "home", "config.json"),
    env: { DESKWATCH_HOME: join(process.cwd(), "home") },
  });
  expect(source).not.toHaveBeenCalled();
});

it.each(["~", "~/dw"])("takes the ~ of DESKWATCH_HOME=%s for the home folder", (DESKWATCH_HOME) => {
  const home = join(homedir(), DESKWATCH_HOME.slice(1));
  expect(locate({ DESKWATCH_HOME })).toMatchObject({ runDir: join(home, "run"), env: { DESKWATCH_HOME: home } });
});

it("finds the desktops of living daemons only", () => {
  const door = (pid: number, display: string) =>
    JSON.stringify({ address: "", secret: "", pid, session: session(display) });
  put("deskwatch/living/door.json", door(process.pid, ":1"));
  put("deskwatch/dead/door.json", door(2 ** 30, ":2"));
  put("deskwatch/broken/door.json", "{");
  expect(daemonDesktops({ XDG_RUNTIME_DIR: dir })).toEqual([session(":1")]);
});

it("takes only a window manager's session variables from /proc", () => {
  put("proc/10/comm", "openbox\n");
  put("proc/10/environ", "DISPLAY=:4\0DBUS_SESSION_BUS_ADDRESS=unix:path=/bus\0API_KEY=secret\0");
  put("proc/10/stat", `10 (openbox) S${" 0".repeat(18)} 500 0`);
  put("proc/11/comm", "bash\n");
  put("proc/11/environ", "DISPLAY=:5\0");
  put("proc/12/comm", "openbox\n");
  expect(windowManagerDesktops(join(dir, "proc"))).toEqual([
    { DISPLAY: ":4", DBUS_SESSION_BUS_ADDRESS: "unix:path=/bus" },
  ]);
});

it("gives programs the environment of their desktop's oldest manager, else of systemd, else the daemon's", () => {
  const manager = (pid: number, started: number, ...variables: string[]) => {
    put(`sessions/${pid}/comm`, "i3\n");
    put(`sessions/${pid}/stat`, `${pid} (i3) S${" 0".repeat(18)} ${started} 0`);
    put(`sessions/${pid}/environ`, variables.join("\0"));
  };
  manager(20, 900, "DISPLAY=:4", "HOST_KEY=secret");
  manager(21, 100, "DISPLAY=:5", "EDITOR=ed");
  manager(22, 300, "DISPLAY=:4.0", "EDITOR=vi", "PATH=/session", "DESKTOP_STARTUP_ID=7", "SHLVL=2");
  put("run/systemd/private", "");
  put("manager/systemctl", String.raw`#!/bin/sh${"\n"}printf '%s\n' DISPLAY=:6 "PS1=\$'it\\'s\\ta \\\\'"`, 0o700);
  const own = { XDG_RUNTIME_DIR: join(dir, "run"), PATH: join(dir, "manager") };
  const on = (DISPLAY: string) =>
    sessionEnvironment({ ...own, DISPLAY, NODE_OPTIONS: "--inspect" }, (env) => sessionOf(env, join(dir, "sessions")));
  const { XDG_RUNTIME_DIR } = own;
  expect(on(":4")).toEqual({ DISPLAY: ":4", XDG_RUNTIME_DIR, EDITOR: "vi", PATH: "/session" });
  expect(on(":6")).toEqual({ DISPLAY: ":6", XDG_RUNTIME_DIR, PS1: "it's\ta \\" });
  expect(on(":7")).toEqual({ ...own, DISPLAY: ":7" });
});

it("never takes an isolated desktop for the user's", async ({ onTestFinished }) => {
  const desktop = await startPrivateDesktop({ accessibility: false });
  onTestFinished(() => desktop.stop());
  expect(windowManagerDesktops().map(({ DISPLAY }) => DISPLAY)).not.toContain(desktop.env.DISPLAY);
});

it("believes a stand-in systemd only while its display exists", () => {
  put("user/systemd/private", "");
  put(
    "bin/systemctl",
    `#!/bin/sh\necho WAYLAND_DISPLAY=wayland-7; echo "XAUTHORITY=\\$'/a b'"; echo EDITOR=vi\n`,
    0o700,
  );
  const ask = () => systemdDesktops(join(dir, "user"), join(dir, "bin"));
  expect(ask()).toEqual([]);
  put("user/wayland-7", "");
  expect(ask()).toEqual([{ WAYLAND_DISPLAY: "wayland-7", XAUTHORITY: "/a b" }]);
});

it("refuses a folder that others can write to", () => {
  mkdirSync(join(dir, "open"));
  chmodSync(join(dir, "open"), 0o777);
  expect(() => makePrivateDir(join(dir, "open"))).toThrow("only you can write to");
});
