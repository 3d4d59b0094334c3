/** Whether the screen is locked, outside GNOME. Wayland itself tells no program of that. */
import { readdirSync, readFileSync, statSync } from "node:fs";
import type { Message } from "dbus-native";
import { APP_DEADLINE_MS } from "../../streams/ports.js";
import { hangUp, joinSessionBus, type Link, NO_AUTO_START, PROPERTIES } from "../atspi/bus.js";
import { locked } from "./compositor.js";

const SYSTEM_BUS = "unix:path=/run/dbus/system_bus_socket";
const SAVER: Message = {
  destination: "org.freedesktop.ScreenSaver",
  path: "/ScreenSaver",
  interface: "org.freedesktop.ScreenSaver",
  member: "GetActive",
};
/** `auto` is the caller's session, or for a service its user's graphical one. */
const LOGIND: Message = {
  destination: "org.freedesktop.login1",
  path: "/org/freedesktop/login1/session/auto",
  interface: PROPERTIES,
  member: "Get",
  signature: "ss",
  body: ["org.freedesktop.login1.Session", "LockedHint"],
};
/** These tell no bus of their lock, and run for just as long as it lasts. */
const LOCKERS = /^(swaylock|gtklock|waylock|hyprlock)$/;

/** Empty for a process that has ended, or that hides this file. */
function fileOf(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

function locksThisDisplay(pid: string): boolean {
  // One that has ended stays listed, with no command line, until its parent asks for it.
  if (!LOCKERS.test(fileOf(pid, "comm").trim()) || fileOf(pid, "cmdline") === "") return false;
  if (statSync(`/proc/${pid}`, { throwIfNoEntry: false })?.uid !== process.getuid?.()) return false;
  const variables = fileOf(pid, "environ").split("\0");
  // A display's name is that of a socket in the runtime folder, so another session's may be the same.
  return ["WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"].every((name) => {
    const own = variables.find((each) => each.startsWith(`${name}=`));
    return own === undefined || own === `${name}=${process.env[name]}`;
  });
}

async function says(bus: Link | undefined, question: Message): Promise<boolean> {
  const asking = bus?.invoke({ ...question, flags: NO_AUTO_START }, { timeout: APP_DEADLINE_MS });
  return (await asking?.catch(() => false)) === true;
}

export interface ScreenLock {
  /** Rejects as `blocked` while the screen is locked. */
  guard(): Promise<void>;
  close(): void;
}

export async function openLock(): Promise<ScreenLock> {
  const { DBUS_SESSION_BUS_ADDRESS: own, DBUS_SYSTEM_BUS_ADDRESS: shared = SYSTEM_BUS } = process.env;
  const [session, system] = await Promise.all(
    [own, shared].map((address) => joinSessionBus({ DBUS_SESSION_BUS_ADDRESS: address }).catch(() => undefined)),
  );
  return {
    async guard() {
      const answers = Promise.all([says(session, SAVER), says(system, LOGIND)]);
      const hasLocker = readdirSync("/proc").some((pid) => /^\d+$/.test(pid) && locksThisDisplay(pid));
      if (hasLocker || (await answers).includes(true)) throw locked();
    },
    close() {
      for (const bus of [session, system]) if (bus) hangUp(bus);
    },
  };
}
