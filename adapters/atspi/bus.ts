/** D-Bus connections, and the way to the accessibility bus. */
import { once } from "node:events";
import { createClient, type Message, type MessageBus } from "dbus-native";
import { DeskError, messageOf } from "../../streams/errors.js";

export type Link = MessageBus;

/** How long a bus or one of its own services may take. The first call to a service may have to start it. */
const SERVICE_DEADLINE_MS = 5000;

export const PROPERTIES = "org.freedesktop.DBus.Properties";
/** A message's flag: the bus starts no program to answer it. */
export const NO_AUTO_START = 2;
export const REGISTRY = "org.a11y.atspi.Registry";
export const ROOT_PATH = "/org/a11y/atspi/accessible/root";
export const DAEMON = {
  destination: "org.freedesktop.DBus",
  path: "/org/freedesktop/DBus",
  interface: "org.freedesktop.DBus",
};
/** This rule matches the signal that a name has lost its owner. */
export const DEPARTURES = `type='signal',sender='${DAEMON.destination}',member='NameOwnerChanged',arg2=''`;
const LAUNCHER = { destination: "org.a11y.Bus", path: "/org/a11y/bus" };

/** `direct` leaves the greeting to us: the library's own throws where nobody can catch it. */
function dial(busAddress: string): Link {
  const link = createClient({ busAddress, direct: true, plainValues: true });
  link.connection.on("error", () => hangUp(link));
  return link;
}

export function hangUp(link: Link): void {
  link.connection.stream.destroy();
}

/** A call to the bus itself, its launcher or its registry. */
export async function askService<T>(link: Link, message: Message): Promise<T> {
  try {
    return await link.invoke<T>(message, { timeout: SERVICE_DEADLINE_MS });
  } catch (cause) {
    const cure = "Check that at-spi2-core is installed, then log out and in again.";
    throw new DeskError("unsupported", `${message.destination} failed (${messageOf(cause)}). ${cure}`, { cause });
  }
}

/** Has the bus pass on the signals that fit `rule`, or stop that. */
export function match(link: Link, member: "AddMatch" | "RemoveMatch", rule: string): Promise<unknown> {
  return askService(link, { ...DAEMON, member, signature: "s", body: [rule] });
}

/** Has applications send this kind of event, or stop that. */
export function register(link: Link, member: "RegisterEvent" | "DeregisterEvent", event: string): Promise<unknown> {
  const registry = { destination: REGISTRY, path: "/org/a11y/atspi/registry", interface: REGISTRY };
  return askService(link, { ...registry, member, signature: "s", body: [event] });
}

async function join(busAddress: string, what: string): Promise<Link> {
  let link: Link | undefined;
  try {
    link = dial(busAddress);
    await once(link.connection, "connect", { signal: AbortSignal.timeout(SERVICE_DEADLINE_MS) });
    await link.invoke({ ...DAEMON, member: "Hello" }, { timeout: SERVICE_DEADLINE_MS });
    return link;
  } catch (cause) {
    if (link) hangUp(link);
    const cure = "Start deskwatch from within a running desktop session.";
    throw new DeskError("no_desktop", `The ${what} can't be reached (${messageOf(cause)}). ${cure}`, { cause });
  }
}

export async function joinSessionBus(env: NodeJS.ProcessEnv): Promise<Link> {
  if (!env.DBUS_SESSION_BUS_ADDRESS) {
    const cure = "Start deskwatch from within a desktop session, or set that variable to the session's bus.";
    throw new DeskError("no_desktop", `There is no session bus: DBUS_SESSION_BUS_ADDRESS is not set. ${cure}`);
  }
  return join(env.DBUS_SESSION_BUS_ADDRESS, "session bus");
}

async function onSessionBus<T>(env: NodeJS.ProcessEnv, use: (session: Link) => Promise<T>): Promise<T> {
  const session = await joinSessionBus(env);
  return use(session).finally(() => hangUp(session));
}

export async function joinAccessibilityBus(env: NodeJS.ProcessEnv): Promise<Link> {
  const question = { ...LAUNCHER, interface: "org.a11y.Bus", member: "GetAddress" };
  const address = env.AT_SPI_BUS_ADDRESS || (await onSessionBus(env, (link) => askService<string>(link, question)));
  return join(address, "accessibility bus");
}

const STATUS = { ...LAUNCHER, interface: PROPERTIES };
const FLAG = ["org.a11y.Status", "IsEnabled"];

function readFlag(session: Link): Promise<boolean> {
  return askService<boolean>(session, { ...STATUS, member: "Get", signature: "ss", body: FLAG });
}

export function isAccessibilityEnabled(env: NodeJS.ProcessEnv): Promise<boolean> {
  return onSessionBus(env, readFlag);
}

/** Sets `IsEnabled` alone: `ScreenReaderEnabled` would make the desktop speak. */
export function enableAccessibility(env: NodeJS.ProcessEnv): Promise<void> {
  return onSessionBus(env, async (session) => {
    if (await readFlag(session)) return;
    await askService(session, { ...STATUS, member: "Set", signature: "ssv", body: [...FLAG, ["b", true]] });
  });
}
