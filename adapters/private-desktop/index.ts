import { type ChildProcess, execFile, type SpawnOptions } from "node:child_process";
import { randomInt } from "node:crypto";
import { chmodSync, closeSync, existsSync, mkdirSync, mkdtempSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import { DeskError } from "../../streams/errors.js";
import { quote } from "../../streams/text.js";
import { prepareEnvironment } from "./environment.js";
import { findPrograms, type ProgramName } from "./programs.js";
import { Reaper } from "./reaper.js";

const START_DEADLINE_MS = 60_000;
const START_POLL_MS = 20;
const LOG_TAIL_CHARS = 500;
const SOCKETS = "/tmp/.X11-unix";

export interface PrivateDesktopOptions {
  /** The screen's size is 1920 × 1080 by default. */
  width?: number;
  height?: number;
  /** False leaves `org.a11y.Status.IsEnabled` off, as most desktops have it. The AT-SPI bus runs either way. */
  accessibility?: boolean;
  /** A headless gamescope with an Xwayland in it, which has the GPU, in place of Xvfb. */
  gamescope?: boolean;
  /** What its environment is made from. This process's by default. */
  env?: NodeJS.ProcessEnv;
}

export interface PrivateDesktop {
  /** A complete environment, in which nothing names the person's desktop. */
  env: Record<string, string>;
  /** Holds its XDG folders and logs, and is removed with it. */
  dir: string;
  /** Each leads a process group. `accessibilityBus` is the launcher: its group holds the bus itself. */
  pids: Record<"xServer" | "sessionBus" | "accessibilityBus" | "registry" | "windowManager", number>;
  /** Starts a program that ends with the desktop. `options.env` adds to `env`; stdio is ignored unless given. */
  spawn(command: string, args?: readonly string[], options?: SpawnOptions): ChildProcess;
  /** Makes the process group that `pid` leads end with the desktop. */
  adopt(pid: number): void;
  /** Resolves when its display server has ended. */
  ended: Promise<unknown>;
  /** Ends all that was started. That also happens when this process ends, in whatever way. */
  stop(): Promise<void>;
}

/** A throw-away X11 desktop with no screen: Xvfb, a session bus, AT-SPI and openbox. */
export async function startPrivateDesktop(options: PrivateDesktopOptions = {}): Promise<PrivateDesktop> {
  const programs = findPrograms(options.gamescope ? { gamescope: "gamescope", Xwayland: "xwayland" } : {});
  // Not TMPDIR: a socket's path is limited to 107 bytes, and a bus address can't hold every character.
  const dir = mkdtempSync("/tmp/deskwatch-");
  const reaper = new Reaper(dir);
  try {
    const env = prepareEnvironment(dir, options.env);
    const site: Site = { programs, dir, env, reaper, exits: new Map() };
    const pids = await startParts(site, options);
    return {
      env,
      dir,
      pids,
      adopt: (pid) => reaper.adopt(pid),
      ended: site.exits.get(pids.xServer) as Promise<unknown>,
      spawn: (command, args = [], more = {}) =>
        reaper.spawn(command, args, { stdio: "ignore", ...more, env: { ...env, ...more.env } }),
      stop: () => reaper.stop(),
    };
  } catch (error) {
    await reaper.stop();
    throw error;
  }
}

interface Site {
  programs: Record<ProgramName, string>;
  dir: string;
  env: Record<string, string>;
  reaper: Reaper;
  /** Each promise resolves when the part of the desktop with that pid has ended. */
  exits: Map<number | undefined, Promise<unknown>>;
}

async function startParts(site: Site, options: PrivateDesktopOptions): Promise<PrivateDesktop["pids"]> {
  const { width = 1920, height = 1080, accessibility = true, gamescope } = options;
  const { dir, env } = site;
  const send = async (...args: string[]): Promise<string> => {
    const limits = { env, timeout: START_DEADLINE_MS };
    const reply = await promisify(execFile)(site.programs["dbus-send"], ["--print-reply=literal", ...args], limits);
    return reply.stdout.trim();
  };
  const askLauncher = (...call: string[]): Promise<string> =>
    send("--session", "--dest=org.a11y.Bus", "/org/a11y/bus", ...call);
  // Asking the service itself would have the bus start a second one.
  const owned = (bus: string, name: string) => (): Promise<boolean> =>
    send(bus, "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.NameHasOwner", `string:${name}`).then(
      (reply) => reply.endsWith("true"),
      () => false,
    );

  const server = gamescope ? "gamescope" : "Xvfb";
  const displayNumber = (): string | undefined =>
    /^(\d+)\n/m.exec(readFileSync(join(dir, `${server}.out`), "utf8"))?.[1];
  // gamescope's own X server shows one window at a time, so openbox gets a whole one inside it.
  const nested = ["--backend", "headless", "--expose-wayland", "-W", `${width}`, "-H", `${height}`, "--", "Xwayland"];
  const screen = gamescope ? [...nested, "-geometry", `${width}x${height}`] : ["-screen", "0", `${width}x${height}x24`];
  // Without -noreset the server starts afresh whenever its last client leaves.
  const serving = ["-displayfd", "1", "-auth", `${env.XAUTHORITY}`, "-nolisten", "tcp", "-noreset"];
  const serverArgs = [...screen, freeDisplay(), ...serving];
  // Of two servers that make this folder at the same moment, one fails to and runs on without its socket.
  if (mkdirSync(SOCKETS, { recursive: true })) chmodSync(SOCKETS, 0o1777);
  const xServer = await startPart(site, server, serverArgs, () => displayNumber() !== undefined);
  env.DISPLAY = `:${displayNumber()}`;

  const busArgs = ["--session", "--nofork", "--nopidfile", `--address=${env.DBUS_SESSION_BUS_ADDRESS}`];
  const sessionBus = await startPart(site, "dbus-daemon", busArgs, owned("--session", "org.freedesktop.DBus"));
  const launched = owned("--session", "org.a11y.Bus");
  const accessibilityBus = await startPart(site, "at-spi-bus-launcher", ["--launch-immediately"], launched);
  if (accessibility) {
    const property = ["string:org.a11y.Status", "string:IsEnabled", "variant:boolean:true"];
    await askLauncher("org.freedesktop.DBus.Properties.Set", ...property);
  }
  const registered = owned(`--bus=${await askLauncher("org.a11y.Bus.GetAddress")}`, "org.a11y.atspi.Registry");
  const registry = await startPart(site, "at-spi2-registryd", [], registered);

  const marker = join(dir, "openbox.ready");
  const managerArgs = ["--sm-disable", "--startup", `touch ${marker}`];
  const windowManager = await startPart(site, "openbox", managerArgs, () => existsSync(marker));
  return { xServer, sessionBus, accessibilityBus, registry, windowManager };
}

async function startPart(
  { programs, dir, env, reaper, exits }: Site,
  name: ProgramName,
  args: string[],
  ready: () => boolean | Promise<boolean>,
): Promise<number> {
  const log = join(dir, `${name}.log`);
  const files = [join(dir, `${name}.out`), log].map((file) => openSync(file, "w"));
  const child = reaper.spawn(programs[name], args, { env, stdio: ["ignore", ...files] });
  for (const file of files) closeSync(file);
  let problem = "";
  child.on("error", (error) => {
    problem = error.message;
  });
  child.unref();
  exits.set(child.pid, new Promise((resolve) => child.once("exit", resolve)));

  const deadline = performance.now() + START_DEADLINE_MS;
  do {
    await delay(START_POLL_MS);
    if (child.pid !== undefined && (await ready())) return child.pid;
  } while (child.exitCode === null && child.signalCode === null && performance.now() < deadline);
  const said = quote(problem || readFileSync(log, "utf8").slice(-LOG_TAIL_CHARS), LOG_TAIL_CHARS);
  throw new DeskError("no_desktop", `The private desktop's ${name} did not start. Mend what it reports: ${said}`);
}

/** Left to itself Xvfb takes the lowest number, whose socket a server that is starting or ending may remove. */
function freeDisplay(): string {
  const number = randomInt(1000, 50_000);
  return existsSync(`${SOCKETS}/X${number}`) ? freeDisplay() : `:${number}`;
}
