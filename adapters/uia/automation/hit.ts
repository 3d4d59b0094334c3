/** What a click would reach, as UI Automation tells it. */
import type { Point } from "../../../streams/model.js";
import type { NodeId } from "../../../streams/ports.js";
import { browserHit, PATIENCE_MS } from "../../browser-hit.js";
import type { Client } from "../com/client.js";
import type { Turn } from "../lane.js";
import { unlessStale } from "./describe.js";
import { ancestorsOf, type Entries, type Entry } from "./entries.js";
import { inBrowser } from "./roles.js";

/** An element that has not been read is followed up so many levels, to one that has. */
const MAX_STEPS = 16;

/** Empty if the point belongs to another window. */
async function lineAt(turn: Turn, client: Client, entries: Entries, point: Point): Promise<NodeId[]> {
  let element = await client.elementAt(turn, point);
  for (let steps = 0; element && steps < MAX_STEPS; steps++) {
    const entry = entries.get(element.id);
    if (entry) return [entry, ...ancestorsOf(entry)].map(({ id }) => id);
    element = await client.step(turn, element, "Parent", client.requests.sender);
  }
  return [];
}

/** Implements `Accessibility.hit`. */
export async function hit(turn: Turn, client: Client, entries: Entries, entry: Entry, point: Point): Promise<NodeId[]> {
  const view = entry.page ? client.raw : client;
  const ask = async (): Promise<NodeId[]> => (await lineAt(turn, view, entries, point).catch(unlessStale)) ?? [];
  const above = ancestorsOf(entry);
  const inPage = inBrowser(entry.element) && above.some(({ given }) => given?.role === "document");
  const line = inPage ? await browserHit(ask, entry.id, PATIENCE_MS.possible) : await ask();
  if (inPage || line.includes(entry.id)) return line;
  // Many providers get no further than a container, or name a pane that lies over their content and draws nothing.
  const { given, element } = entries.get(line[0] ?? "") ?? {};
  const isSheer = given?.role === "group" || element?.type === "Pane" || above.some(({ id }) => id === line[0]);
  return isSheer ? [] : line;
}
