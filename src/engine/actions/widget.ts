/** Reading a widget again, until it is as an action should have left it. */

import { DeskError } from "../../../streams/errors.js";
import type { Freshness } from "../../../streams/mirror/mirror.js";
import { findView, type View } from "../../../streams/mirror/view.js";
import type { DesktopCall, LookingCall } from "../call/call.js";
import type { Plan, Verification } from "../pipeline/plan.js";
import { elementLabel, elementLine } from "../render/lines.js";
import { type Found, HINTS_ONLY, until, WHILE_WAITING } from "../windows/look.js";

export const OUTCOME_WAIT_MS = 1500;
/** A widget that has not answered a key or a click after this long is taken to ignore it. */
const REACTION_MS = 700;

/** The part of a plan that depends on the kind of widget. */
export type Working = Partial<Plan>;

export const ALREADY: Working = {
  pattern: async () => {},
  background: async () => {},
  foreground: async () => {},
  verify: async () => "preexisting",
};

/** The element as it is now, with its pieces. Undefined once it has gone. */
export async function latest(call: DesktopCall, { mirror, view }: Found): Promise<View | undefined> {
  await mirror.reread(view.id, call.signal, view.facts?.format ? true : undefined);
  return findView(mirror.view, view.ref);
}

/**
 * Reads until `isThere` holds or the time is up, and gives the last reading. To scan a large page takes longer than most
 * widgets do, so for the first half of the time `read` is asked to go by events alone.
 */
export async function awaited<T>(
  call: LookingCall,
  read: (freshness: Freshness) => Promise<T>,
  isThere: (reading: T) => boolean,
  timeoutMs: number = REACTION_MS,
): Promise<T> {
  const { clock } = call.core;
  const halfTime = clock.now() + timeoutMs / 2;
  let reading!: T;
  await until(call, timeoutMs, async () => {
    reading = await read(clock.now() < halfTime ? HINTS_ONLY : WHILE_WAITING);
    return isThere(reading) || undefined;
  });
  return reading;
}

/** Waits until the element is as the action should have left it. One that has gone meanwhile proves nothing. */
export async function becomes(
  call: LookingCall,
  found: Found,
  isDone: (now: View) => boolean,
  what: string,
): Promise<Verification> {
  const read = (): Promise<View | undefined> => latest(call, found);
  const now = await awaited(call, read, (view) => !view || isDone(view), OUTCOME_WAIT_MS);
  if (!now) return "not_performed";
  if (isDone(now)) return "verified";
  throw new DeskError(
    "unverified",
    `${elementLabel(found.view)} was asked, but is not ${what}: it is ${elementLine(now)}. Look at it before you try again.`,
  );
}
