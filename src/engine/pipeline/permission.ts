/** What a connection may do at all, and whether it may use the real mouse and keyboard. */

import { DeskError } from "../../../streams/errors.js";
import type { WindowInfo } from "../../../streams/ports.js";
import type { Call } from "../call/call.js";

export function guardAllowed({ session }: Call): void {
  if (session.readOnly) {
    throw new DeskError("blocked", "This connection is read-only. Register deskwatch without --read-only to act.");
  }
  if (!session.settings().allow_input) {
    throw new DeskError(
      "blocked",
      'Actions are switched off. The person can set "allow_input" in deskwatch\'s config.',
    );
  }
}

function lackOfInput({ desktop, window }: Call & { window?: WindowInfo }): string | undefined {
  return desktop.backend.lacksRealInput ?? window?.lacksRealInput;
}

/** Why real input can't be used, as a clause. An isolated desktop's mouse and keyboard are not the person's. */
export function whyNoForeground(call: Call): string | undefined {
  const { desktop, session } = call;
  const allowed = session.settings().allow_foreground || desktop.name !== undefined;
  return lackOfInput(call) ?? (allowed ? undefined : '"allow_foreground" is off');
}

export function foregroundForbidden(call: Call): DeskError {
  return new DeskError(
    lackOfInput(call) ? "unsupported" : "blocked",
    `This needs the real mouse or keyboard, and ${whyNoForeground(call)}. Use act, or a target that has a pattern.`,
  );
}
