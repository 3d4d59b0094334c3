import { expect, it } from "vitest";
import type { Env } from "../../../adapters/session/linux.js";
import { locate } from "../../../src/base/home.js";
import { knownHosts } from "../../../src/cli/install/hosts.js";

const SESSION: Env = {
  HOME: "/home/ada",
  DISPLAY: ":0",
  WAYLAND_DISPLAY: "wayland-1",
  XAUTHORITY: "/run/user/1000/xauth",
  DBUS_SESSION_BUS_ADDRESS: "unix:path=/run/user/1000/bus",
  SWAYSOCK: "/run/user/1000/sway.sock",
  XDG_RUNTIME_DIR: "/run/user/1000",
  XDG_CONFIG_HOME: "/home/ada/settings",
  XDG_STATE_HOME: "/home/ada/state",
  XDG_CURRENT_DESKTOP: "sway",
};

it("has Codex pass on all that leads to the user's config, state and compositor", () => {
  const codex = knownHosts(SESSION, "linux").find(({ name }) => name === "codex");
  const named = codex?.entry({ command: "node", args: [] }).env_vars as string[];
  const passed = Object.fromEntries(["HOME", ...named].map((name) => [name, SESSION[name]]));
  expect(locate(passed, [])).toEqual(locate(SESSION, []));
});
