/** Telling whether scrolled content has moved, and whether it has moved past rows that were never seen. */

import type { Mirror } from "../../../streams/mirror/mirror.js";
import type { NodeId } from "../../../streams/ports.js";
import type { DesktopCall, LookingCall } from "../call/call.js";
import { elementsOf, type Found, HINTS_ONLY, until } from "../windows/look.js";

/** Elements whose places tell whether anything moved. */
const LANDMARKS = 40;
const LOAD_WAIT_MS = 2000;

export const isShown = ({ view }: Found): boolean => !view.states.includes("offscreen");

/** A page that has been scrolled to its end may be fetching more. One new element may be only its sign of that. */
export async function awaitMore(call: LookingCall, mirror: Mirror): Promise<void> {
  const before = elementsOf([mirror]);
  const hasGrown = async (): Promise<true | undefined> => {
    await mirror.refresh(HINTS_ONLY, call.signal);
    return elementsOf([mirror]).length > before.length + 1 || undefined;
  };
  if (before.some(({ view }) => view.role === "document")) await until(call, LOAD_WAIT_MS, hasGrown, HINTS_ONLY);
}

/** Differs once the content has moved, also where it is a tall picture and the tree stays the same. */
export async function position({ desktop, signal }: DesktopCall, mirror: Mirror): Promise<string> {
  const shown = elementsOf([mirror]).filter(isShown);
  const step = Math.ceil(shown.length / LANDMARKS);
  const ids = shown.filter((_, at) => at % step === 0).map(({ view }) => view.id);
  const places = await desktop.backend.accessibility.locate(mirror.window, ids, signal);
  return JSON.stringify([ids, places, shown.filter(({ view }) => view.role !== "text").map(({ view }) => view.name)]);
}

/** The elements that have a name of their own, by that name: a list may use one element for row after row. */
export type Names = Map<string, NodeId>;

export function uniqueNames(mirror: Mirror): Names {
  const names: Names = new Map();
  const repeated = new Set<string>();
  for (const { view } of elementsOf([mirror])) {
    if (names.has(view.name)) repeated.add(view.name);
    if (view.name && view.role !== "columnheader") names.set(view.name, view.id);
  }
  for (const name of repeated) names.delete(name);
  return names;
}

/** Of the list that has new rows, the share that was there `before`. At 0 others may have passed in between. */
export function overlap(mirror: Mirror, before: Names): number {
  const now = [...uniqueNames(mirror)];
  const lineOf = (id: NodeId): NodeId[] => mirror.tree?.ancestors(id).map((node) => node.id) ?? [];
  const lines = now.flatMap(([name, id]) => (before.has(name) ? [] : [lineOf(id)]));
  if (lines.length < 2) return 1;
  const list = lines[lines.length >> 1]?.find(
    (id) => 2 * lines.filter((line) => line.includes(id)).length > lines.length,
  );
  const rows = now.filter(([, id]) => list !== undefined && lineOf(id).includes(list));
  return rows.length > 0 ? rows.filter(([name]) => before.has(name)).length / rows.length : 1;
}
