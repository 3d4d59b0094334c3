/** Desktop notifications, by freedesktop.org's service on the session bus. */
import { DeskError } from "../../streams/errors.js";
import { NOTICE_CHARS, NOTIFYING_APP, type Notifier } from "../../streams/ports.js";
import { cut } from "../../streams/text.js";

const SERVICE = "org.freedesktop.Notifications";
const DEADLINE_MS = 5000;
/** The server then decides how long it stays. */
const DEFAULT_EXPIRY = -1;

/** D-Bus takes no NUL in a string. */
const plain = (text: string, max: number): string => cut(text, max).toWellFormed().replaceAll("\0", " ");
/** A body may hold markup, and a summary never does. */
const escaped = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export function notifierFor(env: NodeJS.ProcessEnv): Notifier {
  return {
    async notify({ title, body }) {
      const { hangUp, joinSessionBus } = await import("../atspi/bus.js");
      const link = await joinSessionBus(env);
      const service = { destination: SERVICE, path: "/org/freedesktop/Notifications", interface: SERVICE };
      const ask = async <T>(message: object): Promise<T> =>
        link.invoke<T>({ ...service, ...message }, { timeout: DEADLINE_MS });
      try {
        const hasMarkup = (await ask<string[]>({ member: "GetCapabilities" })).includes("body-markup");
        const text = plain(body, NOTICE_CHARS.body);
        const words = [plain(title, NOTICE_CHARS.title), hasMarkup ? escaped(text) : text];
        await ask({
          member: "Notify",
          signature: "susssasa{sv}i",
          body: [NOTIFYING_APP, 0, "", ...words, [], [], DEFAULT_EXPIRY],
        });
      } catch (cause) {
        const message = "This desktop shows no notifications. Start a notification server, such as dunst.";
        throw new DeskError("unsupported", message, { cause });
      } finally {
        hangUp(link);
      }
    },
  };
}
