/** GTK 3 tells most of what a scan asks in one call, which saves three calls in four. */
import { hasCode } from "../../streams/errors.js";
import type { NodeId } from "../../streams/ports.js";
import type { Accessible, Outlined, Reference } from "./accessible.js";
import type { Application } from "./application.js";
import { ROOT_PATH } from "./bus.js";
import type { StateSet } from "./vocabulary.js";

const GET_ITEMS = { path: "/org/a11y/atspi/cache", interface: "org.a11y.atspi.Cache", member: "GetItems" };
/** The call covers the whole application, and can't be bounded or broken off. */
const MAX_WINDOWS = 3;
/**
 * Those that did not answer it in time. Asked again, a huge one would be frozen by each scan, and never be read. One that
 * merely hangs fails the call before it, unless it stops between the two, and then its scans are only slower.
 */
const tooSlow = new WeakSet<Application>();

type Item = [
  self: Reference,
  application: Reference,
  parent: Reference,
  index: number,
  childCount: number,
  interfaces: string[],
  name: string,
  role: number,
  description: string,
  states: StateSet,
];

/** It may lack any element, and always lacks cells that are made on demand. */
export type Outline = Map<NodeId, Outlined>;

/** Undefined where asking each element is the better way. A browser's tree may be too large for one call. */
export async function outlineOf({ app }: Accessible): Promise<Outline | undefined> {
  if (!app.profile.givesOutline || tooSlow.has(app)) return undefined;
  const listing = { path: ROOT_PATH, interface: "org.a11y.atspi.Accessible", member: "GetChildren" };
  const windows = await app.ask<Reference[]>(listing);
  if (!windows || windows.length > MAX_WINDOWS) return undefined;
  const answer = await app.ask<Item[]>({ ...GET_ITEMS }).catch((error) => {
    if (hasCode(error, "unresponsive")) tooSlow.add(app);
    throw error;
  });
  // Older bridges give shorter items, in another order.
  const items = answer?.filter((item) => item.length === 10) ?? [];
  const claims = new Map<NodeId, Item[]>();
  for (const item of items) {
    const parent = idOf(item[2]);
    if (!claims.get(parent)?.push(item)) claims.set(parent, [item]);
  }
  // A window's title bar and its content claim each other's place.
  for (const window of windows) claims.delete(idOf(window));
  return new Map(
    items.map(({ 0: self, 4: count, 6: name, 7: role, 8: description, 9: states }) => [
      idOf(self),
      { role, states, name, description, children: inPlace(claims.get(idOf(self)) ?? [], count) },
    ]),
  );
}

const idOf = (reference: Reference): NodeId => reference[0] + reference[1];

function inPlace(claimants: Item[], count: number): NodeId[] | undefined {
  if (count === 0) return [];
  const exact = claimants.length === count && claimants.sort((a, b) => a[3] - b[3]).every((item, at) => item[3] === at);
  return exact ? claimants.map((item) => idOf(item[0])) : undefined;
}
