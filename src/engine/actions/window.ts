/** Focusing, moving, resizing and closing windows. */

import { DeskError } from "../../../streams/errors.js";
import { sameRect } from "../../../streams/geometry.js";
import type { Rect } from "../../../streams/model.js";
import type { WindowInfo } from "../../../streams/ports.js";
import type { Call } from "../call/call.js";
import { giveWay } from "../pipeline/giving-way.js";
import { bringToFront } from "../pipeline/guards.js";
import { runJob } from "../pipeline/job.js";
import { perform } from "../pipeline/pipeline.js";
import { type Plan, type Stage, send } from "../pipeline/stage.js";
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

export async function planWindow(stage: Stage, args: WindowArguments): Promise<Plan> {
  const { watcher, backend } = stage.desktop;
  const { action } = args;
  const window = namedOrWorking(stage, args.window);
  const { id } = window;
  const plan = { verb: action, window, named: args.window !== undefined, input: "none" } as const;
  const obeys = async (isDone: (now: WindowInfo | undefined) => boolean | undefined): Promise<boolean> => {
    const look = async (): Promise<true | undefined> => {
      await watcher.relist(stage.signal);
      return isDone(watcher.window(id)) || undefined;
    };
    return (await until(stage, OBEY_MS, look, HINTS_ONLY)) ?? false;
  };

  if (action === "focus") {
    if (!stage.session.settings().allow_foreground && !stage.desktop.name) {
      throw new DeskError(
        "blocked",
        'Taking the focus needs "allow_foreground", which is off. Pass window to the next action instead.',
      );
    }
    const pattern = async (): Promise<void> => {
      if (watcher.list.active !== id) await giveWay(stage);
      await bringToFront(stage, window);
      stage.delivered = "yes";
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
      pattern: async () => {
        if (window.maximized || window.minimized) {
          await send(stage, () => backend.windows.setState(id, "normal", stage.signal));
          await obeys((now) => now && !now.maximized && !now.minimized);
        }
        await send(stage, () => backend.windows.setRect(id, requested, stage.signal));
        await obeys(matched);
      },
      verify: async () => (matched() ? "verified" : "not_performed"),
      fields: () => ({ requested, actual: actual(), matched: matched() }),
    };
  }

  if (action === "close") {
    await guardClosing(stage, window);
    const closed = (): boolean => watcher.window(id) === undefined;
    return {
      ...plan,
      summary: () =>
        closed() ? `closed ${windowLabel(window)}` : `asked ${windowLabel(window)} to close; it is still open`,
      pattern: async () => {
        await send(stage, () => backend.windows.close(id, stage.signal));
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
    pattern: () => send(stage, () => backend.windows.setState(id, state, stage.signal)),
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
  await runJob(call, tool, (stage) => perform(stage, () => planWindow(stage, { action: "focus", window: id }), {}));
}
