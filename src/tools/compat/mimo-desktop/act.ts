/** How an observed window gets its one action, through the pipeline. */

import { z } from "zod";
import { DeskError, hasCode } from "../../../../streams/errors.js";
import { contains } from "../../../../streams/geometry.js";
import type { Point } from "../../../../streams/model.js";
import type { WindowInfo } from "../../../../streams/ports.js";
import type { Call } from "../../../engine/call/call.js";
import type { Planner } from "../../../engine/pipeline/plan.js";
import { actionStep, runStep } from "../../../engine/pipeline/run.js";
import type { Tool } from "../../kit/tool.js";
import { hwndOf } from "../../mimo/picture.js";
import { defineDesktopTool, type Fields, observation_id } from "./define.js";
import { notInFront, type Observation, requireUnchanged, take } from "./observations.js";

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

interface Manner {
  /** It need not be in front, and may come there once the drag has begun. */
  destination?: WindowInfo;
  /** Real input, unless this says otherwise. */
  route?: "pattern";
  limitMs?: number;
}

/** The windows must be, and stay, as they were observed. None is activated: that takes a new observation. */
async function act(call: Call, tool: string, window: WindowInfo, plan: Planner, manner: Manner = {}): Promise<Fields> {
  const { destination, route = "foreground", limitMs } = manner;
  const planner: Planner = async (action) => {
    const invariant = async (): Promise<void> => {
      const { active } = await action.desktop.watcher.relist(action.signal);
      for (const each of destination ? [window, destination] : [window]) requireUnchanged(action, each);
      if (active !== window.id && (active !== destination?.id || action.delivered === "no")) throw notInFront(window);
    };
    await invariant();
    return { ...(await plan(action)), invariant };
  };
  try {
    const { result } = await runStep(call, tool, actionStep(planner, { route }), limitMs);
    return result.fields ?? {};
  } catch (error) {
    if (!hasCode(error, "waiting_for_focus")) throw error;
    throw new DeskError(error.code, error.message, { delivered: error.delivered, data: { hwnd: hwndOf(window) } });
  }
}

export interface Observed extends Observation {
  /** Performs the one action that the observation allows, and gives its plan's fields. */
  act(plan: Planner, manner?: Manner): Promise<Fields>;
}

/** A tool that uses up the observation that its first argument, `observation_id`, names. */
export function defineDesktopAction<Shape extends z.ZodRawShape>(tool: {
  name: string;
  description: string;
  input: Shape;
  run(args: z.output<z.ZodObject<Shape>> & { observation_id: string }, observed: Observed, call: Call): Promise<Fields>;
}): Tool {
  return defineDesktopTool({
    ...tool,
    input: z.object({ observation_id, ...tool.input }),
    effect: "changes",
    run(given, call) {
      const args = given as Parameters<typeof tool.run>[0];
      const seen = take(call, args.observation_id);
      return tool.run(args, { ...seen, act: (plan, manner) => act(call, tool.name, seen.window, plan, manner) }, call);
    },
  });
}
