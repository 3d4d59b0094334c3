/**
 * What a click would reach. Chromium's pages and GTK 4 know that. GTK 3 and Qt answer a hit test with the first child
 * whose rectangle holds the point, which is the lowest, so there it is worked out from the order of drawing.
 */
import { contains } from "../../streams/geometry.js";
import type { Point, Role } from "../../streams/model.js";
import type { NodeId } from "../../streams/ports.js";
import { browserHit, PATIENCE_MS } from "../browser-hit.js";
import type { Accessible } from "./accessible.js";
import { type Locating, locate } from "./geometry.js";
import type { Tree } from "./tree.js";
import { COLLECTIONS, MENUS, RELATION } from "./vocabulary.js";

/** At each level, so many siblings on either side are asked for their place. */
const MAX_SIBLINGS = 40;
/** The most elements that are searched for something drawn inside a container. */
const MAX_PARTS = 200;
/** What lies in these is side by side, or in a popup of its own. */
const ORDERLY: readonly (Role | undefined)[] = [...COLLECTIONS, ...MENUS, "row", "tablist", "toolbar", "combobox"];
/** These draw nothing that would take a click from what lies beneath. */
const SHEER: readonly (Role | undefined)[] = [undefined, "group", "separator", "scrollbar", "tooltip"];

interface Probe {
  locating: Locating;
  tree: Tree;
  element: Accessible;
  point: Point;
}

/** Finds the outermost document around an element, in a toolkit that has a hit test for pages. */
export function pageOf(tree: Tree, element: Accessible): Accessible | undefined {
  if (element.profile.hitTest !== "inPages") return undefined;
  const id = tree.ancestors(element.id).findLast((each) => tree.get(each)?.setting?.role === "document");
  return id === undefined ? undefined : element.others.element(id);
}

/** Implements `Accessibility.hit`. */
export async function hit(locating: Locating, tree: Tree, element: Accessible, point: Point): Promise<NodeId[]> {
  const probe = { locating, tree, element, point };
  const { setting } = tree.get(element.id) ?? {};
  if (setting?.combo && setting.combo !== element.id) return [];
  const page = pageOf(tree, element);
  if (page) return hitInPage(probe, page);
  const lineage = [element.id, ...tree.ancestors(element.id)];
  // The browser's own bars have no hit test that can be trusted, and a menu lies over all else.
  const inMenu = lineage.some((id) => MENUS.includes(tree.get(id)?.setting?.role as Role));
  if (element.profile.hitTest === "inPages" || inMenu) return [];
  if (element.profile.hitTest === "lowest") return drawnOver(probe);
  // GTK 4 names the container where it has not listed the widget, and doesn't search its popovers.
  const line = locating.popups.length > 0 ? [] : await (await askerOf(probe, tree.root))();
  return lineage.includes(line[0] as NodeId) ? [] : line;
}

async function hitInPage(probe: Probe, page: Accessible): Promise<NodeId[]> {
  const { element, tree } = probe;
  const [ask, labels, rivals] = await Promise.all([
    askerOf(probe, page),
    element.related(RELATION.labelledBy),
    siblingsAt(probe, "all", page.id),
  ]);
  const line = await browserHit(ask, element.id, PATIENCE_MS[rivals.length > 0 ? "possible" : "unlikely"]);
  // Gecko's hit test ends at a drawing.
  if (tree.ancestors(element.id).includes(line[0] as NodeId) && tree.get(line[0])?.setting?.inDrawing) return [];
  // A click on a field's or a box's label is passed on to it.
  const isLabel = labels.some(({ id }) => line.includes(id));
  const takesClicksOfLabel = ["textbox", "combobox", "spinbutton", "checkbox", "radio", "switch"];
  return isLabel && takesClicksOfLabel.includes(tree.get(element.id)?.setting?.role ?? "") ? [] : line;
}

/** Gives a function that puts the toolkit's own hit test to `top`, with the point in the toolkit's pixels. */
async function askerOf({ locating, tree, element, point }: Probe, top: Accessible): Promise<() => Promise<NodeId[]>> {
  const [[place], told] = await Promise.all([locate(locating, [element]), element.extents()]);
  if (!place || !told) return async () => [];
  const scale = told.width / place.rect.width;
  const x = told.x + Math.floor((point.x - place.rect.x) * scale);
  const y = told.y + Math.floor((point.y - place.rect.y) * scale);
  return async () => {
    const line: NodeId[] = [];
    for await (const { id } of (await top.at(x, y))?.lineage() ?? []) {
      if (tree.get(id)) return [...line, id, ...tree.ancestors(id)];
      line.push(id);
    }
    return [];
  };
}

async function holding({ locating, tree, element, point }: Probe, ids: NodeId[]): Promise<NodeId[]> {
  const shown = ids.filter((id) => tree.get(id)?.setting?.hidden === false);
  const places = await locate(
    locating,
    shown.map((id) => element.others.element(id)),
  );
  return shown.filter((_, at) => places[at] && contains(places[at].rect, point));
}

/** The siblings of the element and of its ancestors below `top` whose rectangles hold the point, the outermost last. */
function siblingsAt(probe: Probe, which: "all" | "later", top?: NodeId): Promise<NodeId[]> {
  const { tree, element } = probe;
  const siblings: NodeId[] = [];
  for (const id of [element.id, ...tree.ancestors(element.id)]) {
    const parent = tree.get(tree.get(id)?.parent);
    if (id === top || !parent) break;
    if (ORDERLY.includes(parent.setting?.role)) continue;
    const at = parent.children.indexOf(id);
    if (which === "all") siblings.push(...parent.children.slice(0, Math.min(at, MAX_SIBLINGS)));
    siblings.push(...parent.children.slice(at + 1).slice(-MAX_SIBLINGS));
  }
  return holding(probe, siblings);
}

/** Later siblings are drawn over earlier ones. A container counts only where it shows something at the point. */
async function drawnOver(probe: Probe): Promise<NodeId[]> {
  const { tree } = probe;
  const open = await siblingsAt(probe, "later");
  for (let looked = 0; open.length > 0 && looked < MAX_PARTS; looked++) {
    const id = open.pop() as NodeId;
    const entry = tree.get(id);
    if (!SHEER.includes(entry?.setting?.role)) return [id, ...tree.ancestors(id)];
    if (entry?.setting?.role === "group") open.push(...(await holding(probe, entry.children.slice(-MAX_SIBLINGS))));
  }
  return [];
}
