/** Where elements are on the screen. */
import type { NodeId, Place } from "../../../streams/ports.js";
import { ask, COM, failed } from "../com/calls.js";
import type { Client } from "../com/client.js";
import type { Element } from "../com/element.js";
import type { Turn } from "../lane.js";
import { BULK, isPaged } from "./children.js";
import { unlessStale } from "./describe.js";
import type { Entries, Entry } from "./entries.js";

/** Of these elements, those that have enough siblings among them for one call to be cheaper, with their rectangles. */
export async function placedTogether(
  turn: Turn,
  client: Client,
  entries: Entries,
  ids: NodeId[],
): Promise<Map<NodeId, Element>> {
  const found = new Map<NodeId, Element>();
  const siblings = new Map<Entry | undefined, number>();
  for (const parent of ids.map((id) => entries.get(id)?.parent)) siblings.set(parent, (siblings.get(parent) ?? 0) + 1);
  for (const [parent, count] of siblings) {
    if (!parent || count < BULK || entries.get(parent.id) !== parent || isPaged(parent)) continue;
    const { anything, requests } = parent.page ? client.raw : client;
    const children = await parent.element.children(turn, anything, requests.place).catch(unlessStale);
    for (const child of children ?? []) found.set(child.id, child);
  }
  return found;
}

export async function placeWithPoint(turn: Turn, { rect, pointer }: Element): Promise<Place | null> {
  if (!rect) return null;
  const [point, found] = [{ x: 0, y: 0 }, [0]];
  const result = await ask(turn, COM.IUIAutomationElement.GetClickablePoint, pointer, point, found);
  return !failed(result) && found[0] ? { rect, point } : { rect };
}
