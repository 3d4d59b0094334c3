/** A turn takes no place in the queue, but MiMo acts on it, so whatever holds an action holds a turn. */

import { DeskError, unsent } from "../../../streams/errors.js";
import { guardUnqueued } from "../../engine/pipeline/guards.js";
import { guardUse } from "../../engine/pipeline/permission.js";
import type { ToolCall } from "../kit/call.js";
import type { Reply } from "../kit/tool.js";
import { mimoFor } from "./common.js";

export interface TurnCall extends ToolCall {
  /** Aborts at the person's first Escape since the call began. */
  escaped: AbortSignal;
}

export function hearingEscape<Args>(
  run: (args: Args, call: TurnCall) => Promise<Reply>,
): (args: Args, call: ToolCall) => Promise<Reply> {
  return (args, call) => {
    const key = new AbortController();
    const hearing = call.core.person.escapes$.subscribe(() => key.abort());
    return run(args, { ...call, escaped: key.signal }).finally(() => hearing.unsubscribe());
  };
}

/** Refuses a turn, before anything is sent, if the person has called a halt. */
export async function guardTurn(call: TurnCall): Promise<void> {
  await guardUnqueued(call);
  await guardUse(call, mimoFor(call)).catch((error) => Promise.reject(unsent(error)));
  if (!call.escaped.aborted) return;
  throw new DeskError("cancelled", "The person pressed Escape, so the turn was not sent. Ask them before you go on.", {
    delivered: "no",
  });
}
