/** Where the environment of the user's desktop session can be found. */
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

export type Env = Record<string, string | undefined>;

export const SESSION_VARIABLES = [
  "DISPLAY",
  "WAYLAND_DISPLAY",
  "XAUTHORITY",
  "DBUS_SESSION_BUS_ADDRESS",
  "DBUS_SYSTEM_BUS_ADDRESS",
  "AT_SPI_BUS_ADDRESS",
  "SWAYSOCK",
  "XDG_RUNTIME_DIR",
  "XDG_CONFIG_HOME",
  "XDG_STATE_HOME",
  "XDG_DATA_HOME",
  "XDG_DATA_DIRS",
  "XDG_CURRENT_DESKTOP",
  "XDG_SESSION_TYPE",
  "LANG",
];

/** A Wayland compositor makes its display, so that is named only in the environment of its panel or settings daemon. */
const DESKTOP_PROGRAMS = new Set(
  [
    "gnome-shell gsd-xsettings gsd-media-keys kwin_x11 plasmashell xfwm4 cinnamon muffin marco metacity mutter",
    "budgie-wm gala compiz openbox fluxbox icewm jwm i3 awesome bspwm dwm qtile herbstluftwm enlightenment fvwm",
    "lxqt-panel wf-panel-pi waybar swaybar swaybg",
  ].flatMap((names) => names.split(" ")),
);

/** Set to 1 on the desktops that deskwatch starts, which are never the user's. */
export const PRIVATE_MARK = "DESKWATCH_PRIVATE_DESKTOP";

const SYSTEMCTL_MS = 2000;
/** Of /proc/PID/stat, counted from the one after the name. */
const STARTED_FIELD = 19;

export function sessionVariables(env: Env): Env {
  return Object.fromEntries(SESSION_VARIABLES.filter((name) => env[name]).map((name) => [name, env[name]]));
}

/** The display that an environment names, without its screen number. */
export function desktopOf(env: Env): string | undefined {
  return env.DISPLAY?.replace(/^unix:/, ":").replace(/(:\d+)\.\d+$/, "$1") || env.WAYLAND_DISPLAY || undefined;
}

function parse(assignments: string[]): Env {
  return Object.fromEntries(assignments.filter((line) => line.includes("=")).map((line) => line.split(/=(.*)/s, 2)));
}

export function runtimeDir(env: Env): string {
  return env.XDG_RUNTIME_DIR || `/run/user/${process.getuid?.()}`;
}

/** The manager keeps its variables after a logout. */
function displayExists({ DISPLAY, WAYLAND_DISPLAY }: Env, runtimeDir: string): boolean {
  if (WAYLAND_DISPLAY) return existsSync(resolve(runtimeDir, WAYLAND_DISPLAY));
  return existsSync(`/tmp/.X11-unix/X${DISPLAY?.match(/:(\d+)/)?.[1]}`);
}

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** A value that holds a shell's special characters is printed as $'...', with C's escapes. */
function unquoted(line: string): string {
  const plain = (_: string, octal?: string, char = ""): string =>
    octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[char] ?? char);
  return line.replace(/^(\w+=)\$'(.*)'$/, (_, name, value) => name + value.replace(/\\(?:([0-7]{3})|(.))/g, plain));
}

/** The environment of the systemd user manager that listens in `runtimeDir`. */
function systemdEnvironment(runtimeDir: string, path: string | undefined): Env | undefined {
  if (!existsSync(join(runtimeDir, "systemd"))) return undefined;
  try {
    const listing = execFileSync("systemctl", ["--user", "show-environment"], {
      env: { PATH: path, XDG_RUNTIME_DIR: runtimeDir },
      encoding: "utf8",
      stdio: ["ignore", "pipe", "ignore"],
      timeout: SYSTEMCTL_MS,
    });
    return parse(listing.split("\n").map(unquoted));
  } catch {
    return undefined;
  }
}

/** The desktop that the systemd user manager knows of. */
export function systemdDesktops(runtimeDir: string, path: string | undefined): Env[] {
  const env = systemdEnvironment(runtimeDir, path);
  return env && displayExists(env, runtimeDir) ? [sessionVariables(env)] : [];
}

/** Those of this user's own window managers and panels, oldest first: a later one may have been started by a host. */
function desktopEnvironments(proc: string): Env[] {
  const pids = existsSync(proc) ? readdirSync(proc).filter((name) => /^\d+$/.test(name)) : [];
  const found = pids.flatMap((pid) => {
    const read = (file: string): string => readFileSync(join(proc, pid, file), "utf8");
    try {
      if (statSync(join(proc, pid)).uid !== process.getuid?.() || !DESKTOP_PROGRAMS.has(read("comm").trim())) return [];
      const started = Number(read("stat").split(") ").at(-1)?.split(" ")[STARTED_FIELD]);
      return [{ started, env: parse(read("environ").split("\0")) }];
    } catch {
      // It has ended, or keeps its environment to itself.
      return [];
    }
  });
  return found.sort((a, b) => a.started - b.started).map(({ env }) => env);
}

/** The desktops in the environments of this user's own window managers. */
export function windowManagerDesktops(proc = "/proc"): Env[] {
  return desktopEnvironments(proc)
    .filter((env) => env[PRIVATE_MARK] !== "1")
    .map(sessionVariables);
}

function onSameDesktop(a: Env, b: Env): boolean {
  if (a.WAYLAND_DISPLAY && b.WAYLAND_DISPLAY) {
    return resolve(runtimeDir(a), a.WAYLAND_DISPLAY) === resolve(runtimeDir(b), b.WAYLAND_DISPLAY);
  }
  return desktopOf(a) !== undefined && desktopOf(a) === desktopOf(b);
}

/**
 * The whole environment of the session whose desktop `env` names. The window manager's comes first, since many
 * sessions tell systemd their display, but not what the person's profile has set.
 */
export function sessionOf(env: Env, proc = "/proc"): Env | undefined {
  const managed = desktopEnvironments(proc).find((each) => onSameDesktop(env, each));
  if (managed) return managed;
  const users = systemdEnvironment(runtimeDir(env), env.PATH);
  return users && (onSameDesktop(env, users) || !(desktopOf(env) || desktopOf(users))) ? users : undefined;
}
