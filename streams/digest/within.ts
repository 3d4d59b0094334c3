/** Narrows events to one element and what is, or was, inside it. */
import type { Event } from "../model.js";
import { followSlots } from "./slots.js";

export interface Subtree {
  window: string;
  /** The element, and all that is known to be inside it. */
  refs: ReadonlySet<string>;
}

/** Gives what is left of an event, if anything. `events` must reach to the present, since removals tell what was inside. */
export function narrowing(events: readonly Event[], { window, refs }: Subtree): (event: Event) => Event | undefined {
  const own = events.filter((event) => event.kind === "ui" && event.window.id === window);
  const slots = followSlots(own);
  const placeOf = (ref: string): unknown => slots.get(ref) ?? ref;
  const inside = new Set([...refs].map(placeOf));
  const has = (ref: string | undefined): boolean => ref !== undefined && inside.has(placeOf(ref));
  for (const event of [...own.toReversed(), ...own]) {
    for (const { ref, parent } of event.kind === "ui" ? event.changes : []) if (has(parent)) inside.add(placeOf(ref));
  }
  return (event) => {
    if (event.kind === "focus") return has(event.element?.ref) ? event : undefined;
    if (event.kind === "window") return event.op === "closed" && event.window.id === window ? event : undefined;
    if (event.kind !== "ui") return undefined;
    const changes = event.changes.filter(({ ref }) => has(ref));
    const { omitted: _, ...rest } = event;
    return changes.length > 0 ? { ...rest, changes } : undefined;
  };
}
