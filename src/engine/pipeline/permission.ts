/** What a connection may do at all, with which applications, and whether it may use the real mouse and keyboard. */

import { DeskError } from "../../../streams/errors.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { quote } from "../../../streams/text.js";
import type { Call, DesktopCall, LookingCall } from "../call/call.js";
import { type Application, levelOf } from "../desktops/levels.js";
import { nameOf, refuseIgnored } from "../windows/naming.js";
import { askPerson } from "./asking.js";

/** After a refusal the person is left in peace for this long. */
const REFUSED_MS = 60_000;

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

/** Whether it may be driven without a question. */
export function mayUse({ session }: LookingCall, application: Application): boolean {
  const level = levelOf(application, session.settings());
  return level === "use" || (level === "ask" && session.consents.get(application.app) === true);
}

/** The one guard of all that acts on an application. Gives true if the person had to be asked first. */
export async function guardUse(call: Call, application: Application): Promise<boolean> {
  if (mayUse(call, application)) return false;
  const { session, core } = call;
  const { app } = refuseIgnored(call, application);
  if (levelOf(application, session.settings()) === "see") {
    const cure = `The person can change "apps" in deskwatch's config.`;
    throw new DeskError("blocked", `${nameOf(application)} may be looked at, but not driven. ${cure}`);
  }
  if (core.clock.now() - Number(session.consents.get(app) ?? -Infinity) >= REFUSED_MS) {
    const what = app ? quote(app, 60) : "the desktop itself, and so start any program";
    const isAllowed = await askPerson(call, `May an agent use ${what}?`);
    session.consents.set(app, isAllowed || core.clock.now());
    if (isAllowed) return true;
  }
  throw new DeskError("blocked", `${nameOf(application)} is not to be used: the person has said no. Leave it alone.`);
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
