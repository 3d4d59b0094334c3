/** How the toolset's tools run, and answer in one sentence. */

import { z } from "zod";
import { DeskError, hasCode, toDeskError, unsent } from "../../../../streams/errors.js";
import type { Call } from "../../../engine/call/call.js";
import type { Action } from "../../../engine/pipeline/action.js";
import type { Plan, Planner } from "../../../engine/pipeline/plan.js";
import { actionStep, runStep } from "../../../engine/pipeline/run.js";
import { looking } from "../../../engine/windows/look.js";
import type { Reply, Tool } from "../../kit/tool.js";

/** `name` is the tool's, for the action log. */
export interface Use extends Call {
  name: string;
}

interface Definition<Shape extends z.ZodRawShape> extends Pick<Tool, "name" | "description" | "effect"> {
  input: Shape;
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

interface ActionDefinition<Shape extends z.ZodRawShape> extends Omit<Definition<Shape>, "effect" | "run"> {
  /** Checks what the schema can't, before the action waits for its turn. Then it gives the planner. */
  toPlan(args: z.output<z.ZodObject<Shape>>, call: Call): Drafter;
  /** The answer, once the action is done. */
  done(args: z.output<z.ZodObject<Shape>>): string;
}

/** A tool that performs one action. */
export function actionTool<Shape extends z.ZodRawShape>({ toPlan, done, ...rest }: ActionDefinition<Shape>): Tool {
  return tool({ ...rest, effect: "changes", run: (args, use) => act(use, toPlan(args, use)).then(() => done(args)) });
}

/** The plan of an action that is one request to the backend. */
export function requesting(verb: string, request: () => Promise<void>): Draft {
  return { verb, pattern: (delivery) => delivery.send(request) };
}
