/** How an observed window gets its one action, through the pipeline. */

import { DeskError, hasCode } from "../../../../streams/errors.js";
import { contains } from "../../../../streams/geometry.js";
import type { Point } from "../../../../streams/model.js";
import type { WindowInfo } from "../../../../streams/ports.js";
import type { Call } from "../../../engine/call/call.js";
import type { Planner } from "../../../engine/pipeline/plan.js";
import { actionStep, runStep } from "../../../engine/pipeline/run.js";
import { hwndOf } from "../../mimo/picture.js";
import type { Fields } from "./define.js";
import { notInFront, requireUnchanged } from "./observations.js";

/** The pointer's time on its way to a click. */
export const GLIDE_MS = 180;

export const DELIVERED = {
  observe_again: true,
  outcome: "input_delivered",
  verification: "not_performed",
  retry_automatically: false,
};

/** A pixel of an observation's picture, as a place on the screen that must lie in that window. */
export function placeIn({ id, client }: WindowInfo, x: number, y: number): Point & { window: string } {
  if (contains({ ...client, x: 0, y: 0 }, { x, y })) return { x: client.x + x, y: client.y + y, window: id };
  const message = `${x},${y} lies outside the client area, which is ${client.width}x${client.height}. Pass pixels of the picture.`;
  throw new DeskError("invalid", message, { delivered: "no" });
}

export interface ObservedAction {
  tool: string;
  window: WindowInfo;
  /** It need not be in front, and may come there once the drag has begun. */
  destination?: WindowInfo;
  plan: Planner;
  /** Real input, unless this says otherwise. */
  route?: "pattern";
  limitMs?: number;
}

/** The windows must be, and stay, as they were observed. None is activated: that takes a new observation. */
export async function act(call: Call, asked: ObservedAction): Promise<Fields> {
  const { tool, window, destination, route = "foreground", limitMs } = asked;
  const planner: Planner = async (action) => {
    const invariant = async (): Promise<void> => {
      const { active } = await action.desktop.watcher.relist(action.signal);
      for (const each of destination ? [window, destination] : [window]) requireUnchanged(action, each);
      if (active !== window.id && (active !== destination?.id || action.delivered === "no")) throw notInFront(window);
    };
    await invariant();
    return { ...(await asked.plan(action)), invariant };
  };
  try {
    const { result } = await runStep(call, tool, actionStep(planner, { route }), limitMs);
    return result.fields ?? {};
  } catch (error) {
    if (!hasCode(error, "waiting_for_focus")) throw error;
    throw new DeskError(error.code, error.message, { delivered: error.delivered, data: { hwnd: hwndOf(window) } });
  }
}
