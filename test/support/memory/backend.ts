/** The ports of streams/ports.ts, in front of a desktop in memory. */
import { isDeepStrictEqual } from "node:util";
import { asapScheduler, distinctUntilChanged, map, observeOn, startWith } from "rxjs";
import { DeskError } from "../../../streams/errors.js";
import type { Background } from "../../../streams/ports/background.js";
import type { Backend, Input, Windows } from "../../../streams/ports.js";
import { accessibilityOf } from "./accessibility.js";
import { captureOf } from "./capture.js";
import type { Desktop } from "./desktop.js";
import type { Window } from "./window.js";

/** A port that this desktop lacks. Each of its methods says so. */
const lacking = (what: string) =>
  new Proxy({} as never, {
    get: () => () => Promise.reject(new DeskError("unsupported", `This desktop has no ${what}.`, { delivered: "no" })),
  });

function windowsOf(desktop: Desktop): Windows {
  const list = () => {
    const all = desktop.windows.filter(({ hidden }) => !hidden).map(({ info }) => info);
    const front = desktop.shown.find(({ kind }) => kind !== "popup");
    const isShell = front?.kind === "shell";
    return {
      windows: all.filter(({ kind }) => kind !== "shell"),
      active: (!isShell && front?.id) || null,
      shell: all.filter(({ kind }) => kind === "shell"),
      ...(isShell && { activeShell: front.id }),
    };
  };
  const change = async (id: string, changes: (window: Window) => Partial<Window>) =>
    desktop.change(() => void Object.assign(desktop.window(id), changes(desktop.window(id))));
  return {
    list$: desktop.changes$.pipe(
      startWith(undefined),
      map(list),
      distinctUntilChanged(isDeepStrictEqual),
      observeOn(asapScheduler),
    ),
    list: async () => list(),
    unlisted: async () => desktop.windows.filter(({ hidden }) => hidden).map(({ info }) => ({ ...info, hidden: true })),
    accessories: async () => [],
    monitors: async () => [{ rect: desktop.screen, primary: true, scale: 1 }],
    windowAt: async (point) => desktop.windowAt(point)?.id ?? null,
    activate: async (id) => desktop.activate(desktop.window(id)),
    setRect: (id, rect) => change(id, () => ({ rect })),
    setState: (id, state) =>
      change(id, ({ rect, restored = rect }) => {
        if (state === "minimized") return { minimized: true };
        const isFull = state === "maximized";
        return { minimized: false, rect: isFull ? desktop.screen : restored, restored: isFull ? restored : undefined };
      }),
    async setFlag(id, flag, on) {
      if (flag === "enabled") throw new DeskError("unsupported", "This desktop can't disable a window.");
      await change(id, () => ({ hidden: !on }));
    },
    close: async (id) => desktop.deliver(desktop.window(id), (window) => desktop.close(window)),
    ping: async (id, signal) => desktop.window(id).program.answer(signal),
    ancestors: async () => desktop.hostPids,
  };
}

function inputOf(desktop: Desktop): Input {
  const { ours, person } = desktop;
  return {
    state: async () => ({
      pointer: desktop.pointer,
      buttons: [...new Set([...ours.buttons, ...person.buttons])],
      modifiers: desktop.modifiers,
    }),
    cursor: async () => "default",
    locks: async () => ({}),
    move: async (to) => ours.move(to),
    button: async (button, down) => ours.button(button, down),
    wheel: async (direction) => ours.wheel(direction),
    key: async (key, down) => ours.key(key, down),
    tap: async (key) => ours.tap(key),
    text: async (text) => desktop.deliver(desktop.active, (window) => window.type(text)),
  };
}

function backgroundOf(desktop: Desktop): Background {
  async function post(id: string, signal: AbortSignal, event: (window: Window) => void) {
    await desktop.window(id).program.answer(signal);
    desktop.deliver(desktop.window(id), event);
  }
  return {
    toolkit: async (id) => desktop.window(id).program.toolkit,
    attend: async (id, attended) => desktop.change(() => void Object.assign(desktop.window(id), { attended })),
    button: (to, { at, count, ...click }, signal) =>
      post(to.window, signal, (window) => {
        for (let edge = 0; edge < 2 * count; edge++) window.point({ type: edge % 2 ? "up" : "down", ...at, ...click });
      }),
    wheel: (to, { at, direction }, signal) => post(to.window, signal, (window) => window.wheel(at, direction)),
    key: (to, { key, modifiers, only }, signal) =>
      post(to.window, signal, (window) => only === "up" || window.press(key, modifiers)),
    text: (to, text, signal) => post(to.window, signal, (window) => window.type(text)),
    paste: (id, signal) => post(id, signal, (window) => window.type(desktop.clipboard.paste())),
  };
}

export function backendOf(desktop: Desktop): Backend {
  return {
    name: "memory",
    launchEnv: {},
    helpers: () => [],
    close: async () => {},
    windows: windowsOf(desktop),
    input: inputOf(desktop),
    background: backgroundOf(desktop),
    capture: captureOf(desktop),
    clipboard: desktop.clipboard,
    accessibility: accessibilityOf(desktop),
    overlay: {
      show: async (name, label) => void desktop.labels.set(name, label),
      hide: async (name) => void desktop.labels.delete(name),
    },
    notifier: { notify: async (notice) => void desktop.notices.push(notice) },
    presence: {
      signs$: desktop.signs$.pipe(startWith("unlocked" as const)),
      inputs$: desktop.inputs$.pipe(startWith({ kind: "ready" } as const)),
      idleMs: async () => desktop.clock.now() - desktop.personSeenAt,
    },
    keyring: { read: async (name) => desktop.secrets.get(name) ?? null },
    controls: lacking("native controls"),
    processes: lacking("processes"),
    files: lacking("shortcuts or private folders"),
  };
}
