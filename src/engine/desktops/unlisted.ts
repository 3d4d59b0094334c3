/** Refuses a picture in which something would have to be black, where the compositor doesn't say where that is. */
import { maskCodes } from "../../../streams/codes.js";
import { DeskError } from "../../../streams/errors.js";
import type { Announcement, Backend, WindowInfo } from "../../../streams/ports.js";
import type { Watcher } from "../../../streams/watcher.js";
import type { Settings } from "../../base/config/settings.js";
import { isIgnored, isIgnoredNotification } from "./levels.js";

export interface PictureContext {
  backend: Pick<Backend, "windows" | "accessibility">;
  watcher: Pick<Watcher, "relist" | "window">;
  settings: Settings;
  signal: AbortSignal;
}

function isWithheld({ app = "", text }: Announcement, settings: Settings): boolean {
  if (!settings.notifications || isIgnoredNotification({ app, text }, settings)) return true;
  return !settings.notification_codes && maskCodes(text, app) !== text;
}

async function guard({ backend, watcher, settings, signal }: PictureContext, compositor: string): Promise<void> {
  const [{ active }, shown] = await Promise.all([
    watcher.relist(signal),
    backend.accessibility.notifications?.(signal),
  ]);
  const front = watcher.window(active);
  // The menus of an Xwayland window are listed, and so they are blanked.
  if (front?.wayland && isIgnored(front, settings)) {
    throw new DeskError(
      "blocked",
      `An application that is off limits is active, and ${compositor} doesn't tell where its menus are, so there is no picture. Focus another window, or use map and read.`,
    );
  }
  const mayHoldCode = shown?.hasUnheard && !(settings.notifications && settings.notification_codes);
  if (mayHoldCode || shown?.heard.some((each) => isWithheld(each, settings))) {
    throw new DeskError(
      "blocked",
      `A notification is up that may hold a one-time code or is not for agents, and ${compositor} doesn't tell where, so there is no picture. Use map and read, or try again once it has gone or the person has dismissed it.`,
    );
  }
}

/** Has `take` picture `window`, or without one the screen. Only a Wayland window's picture is cut from the screen. */
export async function withoutUnlisted<T>(
  context: PictureContext,
  window: WindowInfo | undefined,
  take: () => Promise<T>,
): Promise<T> {
  const compositor = window && !window.wayland ? undefined : await context.backend.windows.compositor?.(context.signal);
  if (!compositor?.listsOnlyWindows) return take();
  // Before and after, since either may come or go while the picture is taken.
  await guard(context, compositor.name);
  const picture = await take();
  await guard(context, compositor.name);
  return picture;
}
