/** What a connection may do at all, and whether it may use the real mouse and keyboard. */

import { DeskError } from "../../../streams/errors.js";
import type { WindowInfo } from "../../../streams/ports.js";
import type { DesktopCall, LookingCall } from "../call/call.js";

export function guardAllowed({ session }: LookingCall): void {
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

function lackOfInput({ desktop, window }: DesktopCall & { window?: WindowInfo }): string | undefined {
  return desktop.backend.lacksRealInput ?? window?.lacksRealInput;
}

/** Why real input can't be used, as a clause. An isolated desktop's mouse and keyboard are not the person's. */
export function whyNoForeground(call: LookingCall): string | undefined {
  const { desktop, session } = call;
  const allowed = session.settings().allow_foreground || desktop.name !== undefined;
  return lackOfInput(call) ?? (allowed ? undefined : '"allow_foreground" is off');
}

export function foregroundForbidden(call: LookingCall): DeskError {
  return new DeskError(
    lackOfInput(call) ? "unsupported" : "blocked",
    `This needs the real mouse or keyboard, and ${whyNoForeground(call)}. Use act, or a target that has a pattern.`,
  );
}
