/** Focusing, moving, resizing and closing windows. */

import { DeskError } from "../../../streams/errors.js";
import { sameRect } from "../../../streams/geometry.js";
import type { Rect } from "../../../streams/model.js";
import type { WindowInfo } from "../../../streams/ports.js";
import type { Call } from "../call/call.js";
import type { Delivery } from "../pipeline/delivery.js";
import { giveWay } from "../pipeline/giving-way.js";
import { bringToFront } from "../pipeline/guards.js";
import type { Plan } from "../pipeline/plan.js";
import { actionStep, runStep } from "../pipeline/run.js";
import { rectText, windowLabel } from "../render/lines.js";
import { HINTS_ONLY, until } from "../windows/look.js";
import { modalOver, namedOrWorking } from "../windows/naming.js";
import { guardClosing } from "./kin.js";

/** How long the window manager, or the application, gets to do as asked. */
const OBEY_MS = 1500;

export const WINDOW_ACTIONS = ["focus", "move", "minimize", "maximize", "restore", "close"] as const;

export interface WindowArguments extends Partial<Rect> {
  action: (typeof WINDOW_ACTIONS)[number];
  window?: string;
}

export async function planWindow(call: Call, args: WindowArguments): Promise<Plan> {
  const { watcher, backend } = call.desktop;
  const { action } = args;
  const window = namedOrWorking(call, args.window);
  const { id } = window;
  if (window.kind === "shell" && action !== "focus") {
    throw new DeskError(
      "invalid",
      `${windowLabel(window)} is a part of the desktop itself. Pass another window to ${action}.`,
    );
  }
  const plan = { verb: action, window, named: args.window !== undefined, input: "none" } as const;
  const obeys = async (isDone: (now: WindowInfo | undefined) => boolean | undefined): Promise<boolean> => {
    const look = async (): Promise<true | undefined> => {
      await watcher.relist(call.signal);
      return isDone(watcher.window(id)) || undefined;
    };
    return (await until(call, OBEY_MS, look, HINTS_ONLY)) ?? false;
  };

  if (action === "focus") {
    if (!call.session.settings().allow_foreground && !call.desktop.name) {
      throw new DeskError(
        "blocked",
        'Taking the focus needs "allow_foreground", which is off. Pass window to the next action instead.',
      );
    }
    const pattern = async (delivery: Delivery): Promise<void> => {
      if (watcher.list.active !== id) await giveWay(delivery);
      await delivery.achieve(bringToFront(delivery, window));
    };
    return { ...plan, summary: () => `focused ${windowLabel(window)}`, pattern, verify: async () => "verified" };
  }

  if (action === "move") {
    const { x = window.rect.x, y = window.rect.y, width = window.rect.width, height = window.rect.height } = args;
    const requested = { x, y, width, height };
    const actual = (): Rect => (watcher.window(id) ?? window).rect;
    const matched = (): boolean => sameRect(actual(), requested);
    return {
      ...plan,
      summary: () =>
        `moved ${windowLabel(window)} to ${rectText(actual())}${matched() ? "" : `, not ${rectText(requested)} as asked`}`,
      pattern: async (delivery) => {
        if (window.maximized || window.minimized) {
          await delivery.send(() => backend.windows.setState(id, "normal", call.signal));
          await obeys((now) => now && !now.maximized && !now.minimized);
        }
        await delivery.send(() => backend.windows.setRect(id, requested, call.signal));
        await obeys(matched);
      },
      verify: async () => (matched() ? "verified" : "not_performed"),
      fields: () => ({ requested, actual: actual(), matched: matched() }),
    };
  }

  if (action === "close") {
    await guardClosing(call, window);
    const closed = (): boolean => watcher.window(id) === undefined;
    return {
      ...plan,
      summary: () =>
        closed() ? `closed ${windowLabel(window)}` : `asked ${windowLabel(window)} to close; it is still open`,
      pattern: async (delivery) => {
        await delivery.send(() => backend.windows.close(id, call.signal));
        await obeys((now) => !now || modalOver(watcher.list, now) !== undefined);
      },
      verify: async () => (closed() ? "verified" : "not_performed"),
    };
  }

  const state = action === "restore" ? "normal" : (`${action}d` as const);
  const isDone = (now: WindowInfo | undefined): boolean | undefined =>
    now && (state === "normal" ? !now.minimized && (window.minimized || !now.maximized) : now[state]);
  return {
    ...plan,
    summary: () => `${action}d ${windowLabel(window)}`,
    pattern: (delivery) => delivery.send(() => backend.windows.setState(id, state, call.signal)),
    verify: async () => {
      if (await obeys(isDone)) return "verified";
      throw new DeskError(
        "unverified",
        `${windowLabel(window)} would not ${action}. Some windows, such as dialogs, can't.`,
      );
    },
  };
}

/** Brings a window to the front, as a job of its own. */
export async function focusWindow(call: Call, tool: string, { id }: WindowInfo): Promise<void> {
  await runStep(
    call,
    tool,
    actionStep((action) => planWindow(action, { action: "focus", window: id })),
  );
}
