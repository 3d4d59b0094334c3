/** What the toolset's tools share: their argument types, and their one sentence of a result. */

import { z } from "zod";
import { DeskError, hasCode, toDeskError, unsent } from "../../../../streams/errors.js";
import type { Rect } from "../../../../streams/model.js";
import type { Call } from "../../../engine/call/call.js";
import type { Action } from "../../../engine/pipeline/action.js";
import type { Plan, Planner } from "../../../engine/pipeline/plan.js";
import { actionStep, runStep } from "../../../engine/pipeline/run.js";
import { looking } from "../../../engine/windows/look.js";
import type { Reply, Tool } from "../../kit/tool.js";

export const MAX_BUFFER = 65_536;

export const int = z.int32();
export const string = z.string().max(65_535);
export const button = z.enum(["left", "right", "middle"]).default("left").describe("Default left.");
export const clicks = z.int().min(1).max(100).describe("How many.");
export const timeout = z.int().min(1).max(25).default(10).describe("Seconds. Default 10.");
export const bufSize = z.int().min(2).max(MAX_BUFFER).default(MAX_BUFFER).describe("Longer text is an error.");
export const sendMode = int.default(0).describe("0 reads ^!+# and {KEYS}; 1 sends the text as it is.");
export const windowArguments = {
  title: string.describe("The title's start, or a description such as [CLASS:Notepad]. Empty: the active window."),
  text: string.optional().describe("Text that the window must hold."),
};

/** `name` is the tool's, for the action log. */
export interface Use extends Call {
  name: string;
}

interface Definition<Shape extends z.ZodRawShape> {
  name: string;
  description: string;
  input: Shape;
  effect: Tool["effect"];
  /** Where AutoIt answers a missing window or control with a value: how the sentence then ends. */
  otherwise?: string;
  run(args: z.output<z.ZodObject<Shape>>, use: Use): Promise<string | Reply>;
}

function fail(thrown: Error): Reply {
  const { code, message, delivered = "no" } = toDeskError(thrown);
  const sent = { no: "", yes: " The request had gone out.", unknown: " The request may have gone out." };
  return { text: `Error: ${code}: ${message}${sent[delivered]}`, isError: true };
}

export function tool<Shape extends z.ZodRawShape>({ input, otherwise, run, ...rest }: Definition<Shape>): Tool {
  return {
    ...rest,
    input: z.object(input),
    unknownArguments: "ignore",
    fail,
    async run(args, call) {
      try {
        const answer = await run(args as z.output<z.ZodObject<Shape>>, { ...call, name: rest.name });
        return typeof answer === "string" ? { text: answer } : answer;
      } catch (error) {
        if (otherwise && hasCode(error, "not_found", "stale", "waiting_for_focus", "unverified")) {
          return { text: `${error.message.replace(/\.$/, "")}; ${otherwise}` };
        }
        // A job says for itself whether it sent anything. What fails outside one has not.
        if (!(error instanceof DeskError) || error.delivered) throw error;
        throw unsent(error);
      }
    },
  };
}

/** A tool that only looks, and takes no queue. */
export function lookTool<Shape extends z.ZodRawShape>(definition: Omit<Definition<Shape>, "effect">): Tool {
  return tool({ ...definition, effect: "reads", run: (args, use) => looking(use, () => definition.run(args, use)) });
}

/** Our sentences are the tools' own, so these plans need no summary. */
export type Draft = Omit<Plan, "summary">;

export type Drafter = (action: Action) => Promise<Draft>;

export function plannerOf(draft: Drafter): Planner {
  return async (action) => ({ summary: () => "", ...(await draft(action)), isPress: false });
}

/** Performs one action, as a job of its own. */
export async function act(use: Use, draft: Drafter): Promise<void> {
  await runStep(use, use.name, actionStep(plannerOf(draft)));
}

/** The DLL's buffer ends in a NUL, and a text that fills the rest can't be told from a cut one. */
export function fitting(text: string, size: number): string {
  if (text.length < size - 1) return text;
  const cure = size < MAX_BUFFER ? "Raise bufSize." : "Page through it with the core toolset's read or clipboard.";
  throw new DeskError("invalid", `The text is too long for a bufSize of ${size}. ${cure}`);
}

export function position({ x, y, width, height }: Rect): string {
  return `position: Left=${x}, Top=${y}, Width=${width}, Height=${height}`;
}

export const NOWHERE = position({ x: 0, y: 0, width: 0, height: 0 });

/** AutoIt leaves a size alone that is absent or negative. */
export function resized(old: Rect, { x, y, width = -1, height = -1 }: Pick<Rect, "x" | "y"> & Partial<Rect>): Rect {
  return { x, y, width: width < 0 ? old.width : width, height: height < 0 ? old.height : height };
}

/** `at` counts from 0, and the message from 1. It never quotes the text, which may be a password. */
export function syntaxError(what: string, at: number, problem: string): DeskError {
  return new DeskError("invalid", `At position ${at + 1} of the ${what}: ${problem}`, { data: { position: at + 1 } });
}
