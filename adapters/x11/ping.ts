import { setTimeout as delay } from "node:timers/promises";
import { filter, merge } from "rxjs";
import type { Events } from "x11";
import { DeskError } from "../../streams/errors.js";
import { APP_DEADLINE_MS } from "../../streams/ports.js";
import { type Connection, windowGone } from "./connection.js";

/** What an application that can't be pinged, such as xterm, gets to work off its events. */
const BLIND_WAIT_MS = 300;

/** Resolves once the application has handled all earlier events; with false, at once, if it can't be asked. */
export async function ping(x: Connection, window: number): Promise<boolean> {
  const { WM_PROTOCOLS, _NET_WM_PING } = x.atoms;
  x.watch(window);
  const [protocols, time] = await Promise.all([x.words(window, "WM_PROTOCOLS"), x.time()]);
  if (!protocols.includes(_NET_WM_PING)) return false;
  const question = [_NET_WM_PING, time, window];
  const isAnswer = ({ message_type, data }: Events["ClientMessage"]): boolean =>
    message_type === WM_PROTOCOLS && question.every((word, i) => data[i] === word);
  // Toolkits drop the pings of a window that they have just hidden.
  const left$ = merge(x.on("DestroyNotify"), x.on("UnmapNotify")).pipe(filter((event) => event.wid === window));
  const event = await x.answer(
    merge(x.on("ClientMessage").pipe(filter(isAnswer)), left$),
    () => x.message("application", window, "WM_PROTOCOLS", question),
    APP_DEADLINE_MS,
    () => new DeskError("unresponsive", "The application is not answering. Wait for it, then try again."),
  );
  if ("data" in event) return true;
  if ("name" in event && event.name === "DestroyNotify") throw windowGone();
  return false;
}

/** As `ping`, but an application that can't be asked is given some time. */
export async function catchUp(x: Connection, window: number): Promise<boolean> {
  const answered = await ping(x, window);
  if (!answered) await delay(BLIND_WAIT_MS);
  return answered;
}
