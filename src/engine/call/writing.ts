/** Whether a file may be written for a client. Every toolset asks here. */

import { DeskError } from "../../../streams/errors.js";
import type { Call } from "./call.js";

interface Asker {
  core: { scheduler: { paused: boolean } };
  session: { readOnly: boolean };
}

export function whyNoWriting({ core, session }: Asker): string | undefined {
  if (session.readOnly) return "This connection is read-only, so no file is written for it.";
  if (!core.scheduler.paused) return undefined;
  return "The person has paused deskwatch, so no file is written until they run `deskwatch resume`.";
}

/** A file at a path of the client's choice may replace another, which is an action. */
export function guardChosenPath(call: Call, argument: string): void {
  const switchedOff = call.session.settings().allow_input ? undefined : "Actions are off, so no file is replaced.";
  const why = whyNoWriting(call) ?? switchedOff;
  if (why) throw new DeskError("blocked", `${why} Leave ${argument} out.`, { delivered: "no" });
}
