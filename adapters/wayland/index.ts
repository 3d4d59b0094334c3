/** A Wayland session. Each compositor offers other things, and what it lacks is refused with the cause. */
import { NEVER, of } from "rxjs";
import { DeskError } from "../../streams/errors.js";
import { contains, intersect, spanOf } from "../../streams/geometry.js";
import type { Rect } from "../../streams/model.js";
import type { Bitmap, Capture, Clipboard, OpenAdapter, WindowInfo, Windows } from "../../streams/ports.js";
import { ancestorsOf } from "../linux/processes.js";
import { createBackground } from "./background.js";
import { type Arranging, unsupported } from "./compositor.js";
import { gnomeCapture } from "./gnome/capture.js";
import { gnomeInput } from "./gnome/input.js";
import { createInput } from "./input.js";
import { screenshot } from "./screenshot.js";
import { openSession, type WaylandSession } from "./session.js";
import type { Entry } from "./window-list.js";

const isShown = ({ toplevel, info }: Entry): boolean => toplevel?.shown ?? !info.minimized;

function createWindows({ compositor, lister, monitors, x11, lacks, refuse }: WaylandSession): Windows {
  /** Both take the same arguments after the window's name. */
  const arrange = async (id: string, ask: (by: Arranging | Windows, name: string) => unknown): Promise<void> => {
    const { toplevel, isX } = await lister.find(id);
    if (compositor.arranging && toplevel) await ask(compositor.arranging, toplevel.key);
    else await ask((isX && x11?.windows) || refuse("geometry"), id);
  };
  return {
    list$: lister.live.list$,
    list: () => lister.live.list(),
    unlisted: async (signal) => (await x11?.windows.unlisted(signal)) ?? [],
    async accessories(signal) {
      // The compositor's own panel has no process.
      const furniture = (await lister.entries()).entries.filter(
        ({ toplevel, info }) => toplevel?.notification || (toplevel?.kind === "furniture" && info.pid > 0),
      );
      const others = (await x11?.windows.accessories(signal)) ?? [];
      return [
        ...furniture.map(({ info, toplevel }): WindowInfo => ({ ...info, notification: toplevel?.notification })),
        ...others,
      ];
    },
    monitors,
    compositor: async () => ({ name: compositor.name, lacks, listsOnlyWindows: compositor.listsOnlyWindows }),
    async windowAt(point, signal) {
      const [{ entries, active }, key] = await Promise.all([lister.entries(), compositor.keyAt?.(point)]);
      if (key !== undefined) return entries.find(({ toplevel }) => toplevel?.key === key)?.info.id ?? null;
      if (!compositor.arranging) return ((active?.isX && x11?.windows) || refuse("geometry")).windowAt(point, signal);
      return entries.find((entry) => isShown(entry) && contains(entry.info.rect, point))?.info.id ?? null;
    },
    activate: (id, signal) => arrange(id, (by, name) => by.activate(name, signal)),
    setRect: (id, rect, signal) => arrange(id, (by, name) => by.setRect(name, rect, signal)),
    setState: (id, state, signal) => arrange(id, (by, name) => by.setState(name, state, signal)),
    async setFlag(id, flag, on, signal) {
      if (x11 && (on || (await lister.find(id)).isX)) return x11.windows.setFlag(id, flag, on, signal);
      throw unsupported("Wayland lets no program hide or disable another's window. Minimize it instead.");
    },
    close: (id, signal) => arrange(id, (by, name) => by.close(name, signal)),
    async ping(id, signal) {
      if ((await lister.find(id)).isX) await x11?.windows.ping(id, signal);
    },
    ancestors: ancestorsOf,
  };
}

function createCapture({ lister, monitors, camera, x11, lock, lacks, refuse }: WaylandSession): Capture {
  const screen = async (rect: Rect, signal: AbortSignal): Promise<Bitmap> => {
    const all = spanOf(await monitors());
    const part = intersect(rect, all);
    if (!part) throw new DeskError("covered", "The window is off the screen. Move it with windows.");
    await lock?.guard();
    return screenshot(camera ?? refuse("capture"), part, all, signal);
  };
  /** Its rectangle, if the screen shows nothing else there. */
  const inPlainView = async (id: string): Promise<Rect> => {
    const { entries } = await lister.entries();
    const at = entries.findIndex(({ info }) => info.id === id);
    const own = entries[at] ?? (await lister.find(id));
    const covers = (other: Entry): boolean =>
      isShown(other) &&
      !(other.info.kind === "popup" && other.info.pid === own.info.pid) &&
      intersect(other.info.rect, own.info.client) !== null;
    if (isShown(own) && !entries.slice(0, at).some(covers)) return own.info.rect;
    throw new DeskError("covered", lacks.covered_capture as string);
  };
  return {
    screen,
    async window(id, signal) {
      await lock?.guard();
      if (x11 && (await lister.find(id)).isX) return x11.capture.window(id, signal);
      if (!camera) refuse("capture");
      const bitmap = await screen(await inPlainView(id), signal);
      await inPlainView(id);
      return bitmap;
    },
  };
}

export const open: OpenAdapter<"windows" | "input" | "background" | "capture" | "clipboard" | "presence"> = async (
  context,
) => {
  const session = await openSession(context);
  const { gnome, lister } = session;
  // Mutter lets go of what is held when the remote session ends.
  const { input, releaseAll } = gnome ? { input: gnomeInput(gnome, session) } : createInput(session);
  const refused = async (): Promise<never> => session.refuse("clipboard");
  const noClipboard: Clipboard = {
    getText: refused,
    setText: refused,
    lend: refused,
    restore: refused,
    isHeld: refused,
  };
  return {
    ports: {
      windows: createWindows(session),
      input,
      background: createBackground(session),
      capture: gnome?.extension ? gnomeCapture(gnome.extension, lister) : createCapture(session),
      ...(gnome?.overlay && { overlay: gnome.overlay }),
      clipboard: session.clipboard ?? noClipboard,
      // A Wayland client is told of no input but its own, and Xwayland only of that for X11 windows.
      presence: gnome?.presence ?? {
        signs$: NEVER,
        inputs$: of({ kind: "deaf", why: "Wayland tells no program of the keys that others get." }),
        idleMs: async () => null,
      },
    },
    async close() {
      await releaseAll?.();
      await session.close();
    },
  };
};
