/** Overhears desktop notifications on the session bus, as `dbus-monitor` does. */
import type { Message } from "dbus-native";
import type { Announcement } from "../../streams/ports.js";
import { askService, DAEMON, hangUp, joinSessionBus } from "./bus.js";
import { SERVER_RULES, type Showing } from "./showing.js";

const RULES = [
  "type='method_call',interface='org.freedesktop.Notifications',member='Notify'",
  "type='method_call',interface='org.gtk.Notifications',member='AddNotification'",
  ...SERVER_RULES,
];
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** The few tags that a notification's body may hold. */
const withoutMarkup = (body: string): string =>
  body.replace(/<\/?(?:[biu]|a|img)(?: [^<>]*)?\/?>|&(\w{2,4});/g, (match, name?: string) =>
    name ? (ENTITIES[name] ?? match) : "",
  );

function toAnnouncement({ member, body = [] }: Message): Announcement | undefined {
  const told = (title: unknown, text: unknown): Announcement => ({
    source: "notification",
    app: String(body[0]).slice(0, 200),
    text: [title, text].filter((part) => typeof part === "string" && part !== "").join(": "),
  });
  if (member === "Notify") return told(body[3], withoutMarkup(String(body[4] ?? "")));
  const fields = member === "AddNotification" ? (body[2] as Record<string, unknown> | undefined) : undefined;
  return fields && told(fields.title, fields.body);
}

/** Resolves, once it listens, with the way to stop. */
export async function overhear(
  env: NodeJS.ProcessEnv,
  showing: Showing,
  hear: (announcement: Announcement) => void,
): Promise<() => void> {
  const link = await joinSessionBus(env);
  const monitoring = { ...DAEMON, interface: `${DAEMON.interface}.Monitoring`, member: "BecomeMonitor" };
  await askService(link, { ...monitoring, signature: "asu", body: [RULES, 0] }).catch((error) => {
    hangUp(link);
    throw error;
  });
  // The library would answer these calls, and the bus drops a monitor that sends anything.
  link.connection.removeAllListeners("message").on("message", (message: Message) => {
    const announcement = toAnnouncement(message);
    if (!announcement) return showing.told(message);
    if (message.member === "Notify") showing.asked(message, announcement);
    hear(announcement);
  });
  return () => hangUp(link);
}
