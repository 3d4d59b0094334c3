/** Notes what a connection does, so that `flow` can save it. Noting never fails an action. */
import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { isRecord } from "../../base/values/coerce.js";
import type { Call } from "../../engine/call/call.js";
import { pendingOf, waitOf, withoutRef } from "../../engine/flows/agent-steps.js";
import type { FlowStep } from "../../engine/flows/step.js";
import { type Pending, trailOf } from "../../engine/flows/trail.js";
import { deliveredOf, type Job } from "../../engine/pipeline/job.js";
import type { Planner } from "../../engine/pipeline/plan.js";

/** These tell of one call, and not of what it does. */
const PASSING = ["with_shot", "desktop"];

/** The call as a step, with only the arguments that differ from their defaults. */
export function stepOf({ name, input }: { name: string; input: z.ZodObject }, args: object): FlowStep {
  const isOwn = ([key, value]: [string, unknown]): boolean =>
    !PASSING.includes(key) && !isDeepStrictEqual(value, input.shape[key]?.safeParse(undefined).data);
  return { tool: name, ...Object.fromEntries(Object.entries(args).filter(isOwn)) };
}

/** An `expect` that is about a ref or a window's id means nothing in another run. */
function lastingExpect(call: Call, expect: unknown): unknown {
  if (typeof expect === "string") return withoutRef(call, expect) === expect ? expect : undefined;
  return isRecord(expect) ? waitOf(call, expect) : undefined;
}

export async function withTrail<T>(
  job: Job,
  step: FlowStep,
  planner: Planner,
  perform: (planner: Planner) => Promise<T>,
): Promise<T> {
  const trail = trailOf(job);
  if (!trail) return perform(planner);
  trail.settle();
  const earlier = job.actions.length;
  let pending: Pending | undefined;
  try {
    const outcome = await perform(async (action) => {
      const plan = await planner(action);
      const note = async (): Promise<Pending> =>
        pendingOf(action, { ...step, expect: lastingExpect(action, step.expect) }, plan);
      pending = await note().catch(() => undefined);
      return plan;
    });
    if (pending) trail.begin(pending);
    else trail.leaveOut(`a ${step.tool} that no flow can repeat`);
    return outcome;
  } catch (error) {
    if (deliveredOf(job.actions.slice(earlier)) !== "no") trail.leaveOut("a step that failed after it had sent input");
    throw error;
  }
}

/** A wait between two actions is what keeps the second from coming too soon. One before any action is only a look. */
export function noteWait(call: Call, step: FlowStep): void {
  const trail = trailOf(call);
  const lasting = trail?.length ? waitOf(call, step) : undefined;
  if (lasting) trail?.add({ step: lasting });
}
