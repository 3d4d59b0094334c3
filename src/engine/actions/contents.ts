/** What belongs to an element while it is open. Few toolkits put all of that inside it. */

import { pathTo, type View, walk } from "../../../streams/mirror/view.js";
import type { Role } from "../../../streams/model.js";
import type { NodeId } from "../../../streams/ports.js";
import type { DesktopCall } from "../call/call.js";
import { COLLECTIONS, containerAround, inViewOf } from "../query/rows.js";
import type { Found } from "../windows/look.js";

/** A flat tree's branch is followed for so many elements. */
const MAX_BRANCH = 600;
const PANELS: ReadonlySet<Role> = new Set(["group", "tabpanel", "menu", "list", "dialog"]);
export const TREE_ROWS: ReadonlySet<Role> = new Set(["treeitem", "row", "cell"]);

/** Gecko calls an item that has a submenu a menu. */
export function isMenuItem({ role, states }: View): boolean {
  return role === "menuitem" || (role === "menu" && states.includes("haspopup"));
}

export function isClosed({ role, states }: View): boolean {
  return (
    states.includes("collapsed") || (role === "tab" && !states.includes("selected") && !states.includes("expanded"))
  );
}

/** Those of `all` that are one of the nodes `roots` of the item's window, or lie in one, but for the item itself. */
export function inside(all: Found[], { mirror, view }: Found, roots: NodeId[] = [view.id]): Found[] {
  const ids = new Set(roots.flatMap((id) => [id, ...(mirror.tree?.descendants(id) ?? []).map((node) => node.id)]));
  return all.filter((each) => each.mirror === mirror && ids.has(each.view.id) && each.view.ref !== view.ref);
}

/** The rest of its row, else of the nearest container that it shares with anything. */
export function beside(all: Found[], item: Found): Found[] {
  const { tree } = item.mirror;
  return tree?.node(item.view.id) ? inside(all, item, containerAround(tree, item.view.id, inViewOf(all))) : [];
}

/** The elements that have its parent, itself among them. */
export function siblingsOf({ mirror: { view: root }, view }: Found): readonly View[] {
  const path = root && pathTo(root, view.ref);
  return path ? (path.at(-2) ?? root).children : [];
}

/** Where a tree lists all its rows side by side, a branch is the rows that follow and stand further right. */
async function indented({ desktop, signal }: DesktopCall, all: Found[], item: Found): Promise<Found[]> {
  const { mirror, view } = item;
  const rows = siblingsOf(item);
  const at = rows.findIndex(({ ref }) => ref === view.ref);
  if (at < 0) return [];
  const following = rows.slice(at, at + MAX_BRANCH);
  // A page's row is as wide as its table, and only its first text is set in.
  const leadOf = ({ id, role }: View): NodeId =>
    (role === "row" && mirror.tree?.descendants(id).find((node) => node.role === "text" && node.name)?.id) || id;
  const [own, ...places] = await desktop.backend.accessibility.locate(mirror.window, following.map(leadOf), signal);
  const end = places.findIndex((place) => !own || !place || place.rect.x <= own.rect.x);
  const branch = following.slice(1, end < 0 ? undefined : end + 1).map(({ id }) => id);
  return inside(all, item, branch);
}

/** A button or tab that shows and hides something. */
function isDisclosure({ role, states }: View): boolean {
  return role === "tab" || (role === "button" && (states.includes("collapsed") || states.includes("expanded")));
}

/** The panels and menus that have its name. */
function panelsOf(all: Found[], { view: { name } }: Found): View[] {
  return all.flatMap(({ view }) => (PANELS.has(view.role) && name !== "" && view.name === name ? view : []));
}

/** What is in it, and if it says that it is open, its branch or the panel or menu that has its name. */
export async function heldBy(call: DesktopCall, all: Found[], item: Found): Promise<Found[]> {
  const { role, states, id } = item.view;
  const own = inside(all, item);
  if (isClosed(item.view) || !(states.includes("expanded") || role === "tab")) return own;
  const isBranch = TREE_ROWS.has(role);
  if (isBranch && !own.some(({ view }) => view.role === role)) return [...own, ...(await indented(call, all, item))];
  return inside(all, item, [id, ...panelsOf(all, item).map((panel) => panel.id)]);
}

/**
 * Whether `other`, which lies near `holder`, may be what a selector means by a part of that. A section that is closed, or
 * has a panel of its own, must not stand for the section next to it. Only what is on its own line counts then.
 */
export function mayBelongTo(all: Found[], holder: Found, other: Found, wasClosed = isClosed(holder.view)): boolean {
  const panels = isDisclosure(holder.view) ? panelsOf(all, holder) : [];
  if (!isDisclosure(holder.view) || (!wasClosed && panels.length === 0)) return true;
  const { ref } = other.view;
  const isWithin = (view: View): boolean => view.ref === ref || !!pathTo(view, ref);
  return [lineOf(all, holder), ...panels].some(isWithin) || siblingsOf(holder).some((each) => each.ref === ref);
}

/** Its line: the list item or row that it is, or is a part of. */
function lineOf(all: Found[], item: Found): View {
  const isLine = ({ view }: Found): boolean =>
    (view.role === "listitem" || view.role === "row") && view.children.some(({ ref }) => ref === item.view.ref);
  return all.find(isLine)?.view ?? item.view;
}

/** The element that opens it: itself, else the only button of its line that says that it is collapsed. */
export function openerOf(all: Found[], item: Found): Found {
  if (isClosed(item.view) || item.view.states.includes("haspopup")) return item;
  const buttons: View[] = [];
  walk(lineOf(all, item), (view) => {
    if (view.role === "button" && isClosed(view)) buttons.push(view);
    return !COLLECTIONS.has(view.role);
  });
  return buttons.length === 1 ? { ...item, view: buttons[0] as View } : item;
}
