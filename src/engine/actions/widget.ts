/** What the planners that work a widget share: reading it again, what stands around it, and keys for it. */

import { DeskError } from "../../../streams/errors.js";
import type { Freshness } from "../../../streams/mirror/mirror.js";
import { pathTo, type View, walk } from "../../../streams/mirror/view.js";
import type { Key } from "../../../streams/ports.js";
import type { DesktopCall, LookingCall } from "../call/call.js";
import { tap } from "../input/keys.js";
import type { Delivery } from "../pipeline/delivery.js";
import { guardStillInFront } from "../pipeline/guards.js";
import type { Plan, Verification } from "../pipeline/plan.js";
import { elementLabel, elementLine } from "../render/lines.js";
import { keyPen } from "../typing/pens.js";
import { elementsOf, type Found, HINTS_ONLY, scopeOf, until, WHILE_WAITING } from "../windows/look.js";
import { frameOf } from "../windows/naming.js";

export const OUTCOME_WAIT_MS = 1500;
/** A widget that has not answered a key or a click after this long is taken to ignore it. */
export const REACTION_MS = 700;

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
  return (mirror.view && pathTo(mirror.view, view.ref)?.at(-1)) ?? undefined;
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

/** All below `root`, in reading order. */
export function allBelow(root: View | undefined): View[] {
  const views: View[] = [];
  if (root) walk(root, (view) => views.push(view));
  return views;
}

/** Up to `reach` elements on either side of it in reading order, by their distance: negative before it, and 0 for itself. */
export function around({ mirror, view }: Found, reach: number): Map<number, View> {
  const views = allBelow(mirror.view);
  const at = views.findIndex(({ ref }) => ref === view.ref);
  const from = Math.max(0, at - reach);
  const near = at < 0 ? [] : views.slice(from, at + reach + 1);
  const placed = near.map((each, index): [number, View] => [from + index - at, each]);
  return new Map(placed.sort(([a], [b]) => Math.abs(a) - Math.abs(b) || b - a));
}

/** All that its window and that window's popups show now. */
export async function shownWith(
  call: LookingCall,
  { mirror }: Found,
  freshness: Freshness = HINTS_ONLY,
): Promise<Found[]> {
  await call.desktop.watcher.relist(call.signal);
  const scope = scopeOf(call, [mirror.window]);
  await Promise.all(scope.map((each) => each.ready(freshness, call.signal)));
  return elementsOf(scope);
}

/** Between the parts of a long input: the person has not stepped in, and the widget's window still gets it. */
export function guardNext(delivery: Delivery, { mirror }: Found): Promise<void> {
  const { id } = frameOf(delivery.desktop.watcher.list, mirror.window);
  return guardStillInFront(delivery, (active) => active.id === id);
}

export async function pressKey(delivery: Delivery, found: Found, key: Key, times = 1): Promise<void> {
  await guardNext(delivery, found);
  for (let count = 0; count < times; count++) await tap(delivery, { modifiers: [], key });
}

/** Types into the widget, which has the focus. With `over`, in place of its text. */
export async function typeKeys(delivery: Delivery, field: Found, text: string, over = false): Promise<void> {
  await guardNext(delivery, field);
  await keyPen(delivery, field.mirror.window).write({ field, text, over });
}
